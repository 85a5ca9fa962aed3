package io.dunlin.core.stream;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.SubscriptionFrames.Present;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.IntSupplier;

/** Tells one publisher how far this node has read: seldom, unless that publisher may be waiting. */
final class Reports {
  static final long SCARCE_GAP = 12 * SECOND;
  private static final long GAP = 4 * SECOND;
  private static final long SOON_GAP = 50 * MILLI;
  private static final long SCARCE_SOON_GAP = 500 * MILLI;

  enum Haste {
    IN_TIME,
    SOON,
    AT_ONCE
  }

  private final Environment environment;
  private final NodeId origin;
  private final IntSupplier notedSubscriptions;
  private final Set<Reading> changed = new LinkedHashSet<>();
  private final Timer prompt;
  private final Timer routine;
  private long longestGap = SCARCE_GAP;

  Reports(Environment environment, NodeId origin, IntSupplier notedSubscriptions) {
    this.environment = environment;
    this.origin = origin;
    this.notedSubscriptions = notedSubscriptions;
    this.prompt = environment.context().timer(now -> sendChanges());
    this.routine = environment.context().timer(this::sendRoutine);
  }

  /** The publisher forgets a subscriber that is silent for this long. */
  void setMemory(long nanos) {
    longestGap = Math.max(SOON_GAP, Math.min(SCARCE_GAP, nanos / 5));
  }

  void add(Reading reading, Haste haste, long now) {
    changed.add(reading);
    if (haste == Haste.AT_ONCE) {
      prompt.setSoon();
    } else if (haste == Haste.SOON && !prompt.isSet()) {
      prompt.set(now + (environment.links().isScarce(now) ? SCARCE_SOON_GAP : SOON_GAP));
    }
  }

  /** Starts the routine reports, which keep this node known, if they are not running. */
  void keepUp(long now) {
    if (!routine.isSet()) {
      long gap = environment.links().isScarce(now) ? longestGap : Math.min(longestGap, GAP);
      routine.set(now + environment.context().jitter(gap * 3 / 4, gap));
    }
  }

  /** After a time out of reach, the publisher may have forgotten us. */
  void onReachable() {
    routine.setSoon();
  }

  void sendChanges() {
    changed.forEach(reading -> environment.router().send(origin, reading.report()));
    changed.clear();
  }

  void stop() {
    prompt.cancel();
    routine.cancel();
  }

  private void sendRoutine(long now) {
    int subscriptions = notedSubscriptions.getAsInt();
    if (subscriptions > 0 && environment.router().parent(origin) != null) {
      changed.forEach(reading -> environment.router().sendUnhurried(origin, reading.report()));
      changed.clear();
      environment.router().sendUnhurried(origin, new Present(subscriptions));
      keepUp(now);
    }
  }
}
