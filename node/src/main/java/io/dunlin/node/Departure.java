package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.base.Counter;
import io.dunlin.core.stream.Publication;
import java.time.Duration;
import java.util.List;

/** A clean exit, run on the loop: deliver what was published, say goodbye, stop. */
final class Departure {
  private static final long PATIENCE_NANOS = 5_000_000_000L;
  private static final long GOODBYE_NANOS = 4_000_000_000L;
  private static final long CHECK_NANOS = 10_000_000;

  private final EventLoop loop;
  private final Engine engine;
  private final List<Outbox> outboxes;
  private final long retentionNanos;
  private long received = -1;
  private long receivedAtNanos;
  private long sentBytes = -1;
  private long sentAtNanos;

  Departure(EventLoop loop, Engine engine, List<Outbox> outboxes, Duration retention) {
    this.loop = loop;
    this.engine = engine;
    this.outboxes = outboxes;
    retentionNanos = retention.toNanos();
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

  /**
   * The count of messages received stands still during one huge message, or while one of several
   * subscribers is away, so bytes sent are progress too. They may be relayed for others, so they
   * count for no longer than the retention.
   */
  private boolean isAdvancing(long now) {
    long receivedNow = 0;
    for (Outbox outbox : outboxes) {
      receivedNow += outbox.publication().received();
    }
    if (receivedNow != received) {
      received = receivedNow;
      receivedAtNanos = now;
    }
    long sentNow = engine.counters().get(Counter.STREAM_BYTES_SENT);
    if (sentNow != sentBytes && now - receivedAtNanos < retentionNanos) {
      sentBytes = sentNow;
      sentAtNanos = now;
    }
    return now - Math.max(receivedAtNanos, sentAtNanos) < PATIENCE_NANOS;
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
