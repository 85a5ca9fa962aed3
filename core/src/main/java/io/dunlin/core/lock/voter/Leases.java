package io.dunlin.core.lock.voter;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.lock.LockEnvironment;
import io.dunlin.core.lock.Safeguard;
import io.dunlin.core.lock.table.Command;
import io.dunlin.core.lock.table.Op;
import io.dunlin.core.lock.table.Place;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The leader's timers for claims. Each counts from when a renewal was applied here, which is after
 * its node sent it. No deadline is ever sent.
 */
final class Leases {
  /** A waiter that went silent without warning keeps its place for this long, or four leases. */
  private static final long LEAST_ABSENCE = 120 * SECOND;

  private final class Watch {
    final Timer timer;
    long heardAt;

    Watch(Place place) {
      timer = environment.context().timer(now -> lapse(place));
    }
  }

  private final LockEnvironment environment;
  private final @Nullable LeaseLedger ledger;
  private final Consumer<Command> log;
  private final Map<Place.Id, Watch> watches = new LinkedHashMap<>();

  Leases(LockEnvironment environment, @Nullable LeaseLedger ledger, Consumer<Command> log) {
    this.ledger = ledger;
    this.environment = environment;
    this.log = log;
  }

  /**
   * With no ledger, a new leader cannot know how much of a lease has run, so it allows all of it.
   */
  void inherit(Place place, long now) {
    if (ledger != null) {
      restart(place, ledger.inherit(place, now));
      return;
    }
    restart(
        place, environment.has(Safeguard.FULL_LEASE_AFTER_ELECTION) ? now : now - allowance(place));
  }

  void restart(Place place, long now) {
    if (ledger != null) {
      ledger.note(place, now);
    }
    Watch watch = watches.computeIfAbsent(place.id(), unused -> new Watch(place));
    if (!place.isAway() || place.announcedMillis() > 0 || watch.heardAt == 0) {
      watch.heardAt = now;
    }
    watch.timer.set(place.isPinned() ? NEVER : now + allowance(place));
  }

  void forget(Place place) {
    if (ledger != null) {
      ledger.forget(place);
    }
    Watch watch = watches.remove(place.id());
    if (watch != null) {
      watch.timer.cancel();
    }
  }

  long heardAt(Place place) {
    return Objects.requireNonNull(watches.get(place.id())).heardAt;
  }

  void stop() {
    if (ledger != null) {
      ledger.stop();
    }
    watches.values().forEach(watch -> watch.timer.cancel());
  }

  private static long allowance(Place place) {
    long lease = place.request().lease().toNanos();
    return place.isAway()
        ? place.announcedMillis() * MILLI + Math.max(LEAST_ABSENCE, 4 * lease)
        : lease;
  }

  private void lapse(Place place) {
    // On one machine a silent process is dead or stopped, and no voter may last to drop it later.
    boolean drop = place.isAway() || environment.settings().soleVoterIsCertain();
    log.accept(
        new Command(
            place.id().node(),
            place.stamp(),
            new Op.Lapse(place.id().number(), drop ? Op.Forfeit.PLACE : Op.Forfeit.LEASE)));
  }
}
