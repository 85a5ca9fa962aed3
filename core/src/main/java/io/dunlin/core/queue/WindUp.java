package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.post.Session;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;

/** A clean exit, in steps. Whatever a step cannot finish stays in the store, for the next start. */
final class WindUp {
  /** A step gives up after this long with no progress. */
  private static final long PATIENCE = 5 * SECOND;

  /** With no keeper, consumers get this long for each message, and this long in all. */
  private static final long CONSUMER_PATIENCE = 3 * SECOND;

  private static final long MOST_SERVING = 15 * SECOND;
  private static final long LAST_LETTERS = 2 * SECOND;

  /** A disk may never sync again. Nothing that waits for it has been promised to anyone. */
  private static final long LAST_SYNCS = 15 * SECOND;

  private final Environment environment;
  private final Parts parts;
  private final Stock stock;
  private long servingSince;
  private long progress;
  private long progressAt;
  private boolean done;

  WindUp(Environment environment, Parts parts) {
    this.environment = environment;
    this.parts = parts;
    stock = parts.stock;
  }

  boolean isDone() {
    return done;
  }

  void begin(long now) {
    parts.keeper.resign();
    parts.carrier.onLeaving(now);
    parts.takers.closeAll(now);
    parts.temporaries.deleteAll(now);
    releaseUnsettled(now);
    List<Held> settling = parts.settlements.outstanding(now);
    whileAdvancing(
        at ->
            Settlements.awaitsAny(settling)
                || !parts.verdicts.isSettled()
                || !environment.post().isLocalQuiet(),
        this::serve,
        now);
  }

  private void releaseUnsettled(long now) {
    Owners.release(
        parts.owners.allHeld().stream().filter(held -> held.state != Held.State.SETTLING).toList(),
        now);
  }

  private void serve(long now) {
    servingSince = now;
    environment.waits().atMost(MOST_SERVING, at -> !isServing(at), this::withdraw, now);
  }

  private boolean isServing(long now) {
    boolean serving = parts.targets.hasPublished() && !environment.waits().isDiscovered(now);
    for (Shelf shelf : stock.shelves()) {
      if (shelf.ownCount() > 0) {
        parts.handover.seekKeeper(now);
        serving |= isServing(shelf, now);
      }
    }
    return serving;
  }

  private boolean isServing(Shelf shelf, long now) {
    if (Handover.goesToKeeper(shelf) && parts.handover.keeper() != null) {
      return false;
    }
    boolean consumed = !shelf.attachments.isEmpty() || parts.readers.isReadElsewhere(shelf.name);
    long idleNanos = now - Math.max(shelf.finishedAt, servingSince);
    return now < environment.adverts().discoveryEnd(shelf.openedAt, now)
        || !environment.post().isCaughtUp(now)
        || (consumed && idleNanos < environment.post().stretched(CONSUMER_PATIENCE, now));
  }

  private void withdraw(long now) {
    parts.lessor.withdraw(now);
    parts.readers.onLeaving(now);
    parts.gossip.hurry();
    environment
        .waits()
        .atMost(
            LAST_LETTERS,
            at -> stock.count() == 0 || !parts.lessor.hasConsumers(),
            at -> whileAdvancing(this::isHandingOver, this::spread, at),
            now);
  }

  private boolean isHandingOver(long now) {
    boolean pinned =
        parts.participant.doubts().stream()
            .anyMatch(doubt -> environment.post().sessionWith(doubt.store()) != null);
    boolean copying = isKeeperCopying();
    return parts.handover.advance(now) || pinned || copying;
  }

  /** A keeper takes copies of an unshared subscription's messages, and they stay here too. */
  private boolean isKeeperCopying() {
    Session keeper = parts.handover.keeper();
    boolean copying = false;
    for (Shelf shelf : stock.shelves()) {
      if (keeper != null && shelf.ownCount() > 0 && Names.isExclusive(shelf.name)) {
        boolean copied =
            parts.tracks.of(shelf.name).stream()
                .filter(track -> track.key.origin() == environment.identity().origin())
                .allMatch(track -> parts.carrier.frontierAt(keeper, track) >= track.frontier);
        copying |= !copied;
        if (copied) {
          shelf.handedOver = shelf.ownCount();
          shelf.keepers.add(keeper.name());
        }
      }
    }
    return copying;
  }

  private void spread(long now) {
    parts.handover.stop();
    parts.keeper.shut();
    environment.waits().atMost(LAST_SYNCS, at -> done, at -> done = true, now);
    if (parts.gossip.isEmpty()) {
      finish(now);
    } else {
      parts.gossip.whenSpread(this::finish, now);
    }
  }

  private void finish(long now) {
    parts.verdicts.dismissIdle(now, now);
    if (stock.count() > 0) {
      stock.markCleanExit();
    }
    LongConsumer flush =
        syncedAt ->
            environment
                .waits()
                .atMost(LAST_LETTERS, environment.post()::isFlushed, at -> done = true, syncedAt);
    if (stock.count() > 0 || stock.removed() > 0) {
      environment.journal().whenSynced(flush);
    } else {
      environment.journal().inTurn(flush, now);
    }
  }

  private void whileAdvancing(LongPredicate busy, LongConsumer next, long now) {
    progressAt = now;
    environment.waits().until(at -> !busy.test(at) || isStuck(at), next, now);
  }

  private boolean isStuck(long now) {
    long latest = stock.removed() + environment.post().progress();
    if (latest != progress) {
      progress = latest;
      progressAt = now;
    }
    return now - progressAt >= environment.post().stretched(PATIENCE, now);
  }
}
