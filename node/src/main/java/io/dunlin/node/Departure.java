package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.stream.Publication;
import java.util.List;

/** A clean exit, run on the loop: deliver what was published, say goodbye, stop. */
final class Departure {
  private static final long PATIENCE_NANOS = 5_000_000_000L;
  private static final long GOODBYE_NANOS = 4_000_000_000L;
  private static final long CHECK_NANOS = 10_000_000;

  private final EventLoop loop;
  private final Engine engine;
  private final List<Outbox> outboxes;
  private long progress = -1;
  private long progressAtNanos;

  Departure(EventLoop loop, Engine engine, List<Outbox> outboxes) {
    this.loop = loop;
    this.engine = engine;
    this.outboxes = outboxes;
  }

  void begin() {
    for (Outbox outbox : outboxes) {
      outbox.drain();
      outbox.publication().requestConfirmation(loop.nowNanos());
    }
    check();
  }

  private void check() {
    long now = loop.nowNanos();
    boolean delivered = true;
    for (Outbox outbox : outboxes) {
      delivered &= Outboxes.isDelivered(outbox.publication(), now);
    }
    if (!delivered && isAdvancing(now)) {
      loop.after(CHECK_NANOS, this::check);
      return;
    }
    warnOfUndelivered();
    engine.leave(now);
    loop.after(GOODBYE_NANOS, loop::stop);
    loop.watch(
        unused -> {
          if (engine.hasLeft()) {
            loop.stop();
          }
          return false;
        });
  }

  private boolean isAdvancing(long now) {
    long progressNow = 0;
    for (Outbox outbox : outboxes) {
      progressNow += outbox.publication().progress();
    }
    if (progressNow != progress) {
      progress = progressNow;
      progressAtNanos = now;
    }
    return now - progressAtNanos < PATIENCE_NANOS;
  }

  private void warnOfUndelivered() {
    for (Outbox outbox : outboxes) {
      Publication publication = outbox.publication();
      long owed = publication.published() - publication.received();
      if (owed > 0) {
        Log.LOG.warn(
            "closing with the last {} messages on '{}' unconfirmed: a subscriber stopped answering"
                + " or reading",
            owed,
            outbox.topic());
      }
    }
  }
}
