package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.stream.Publication;
import java.util.List;

/** The wait, before an exit, until what was published is delivered. For the loop. */
final class Departure {
  private static final long PATIENCE_NANOS = 5_000_000_000L;

  /** A node that relays may never have all its frames acknowledged at once. */
  private static final long LATE_ANSWER_NANOS = 1_000_000_000L;

  private final Engine engine;
  private final List<Outbox> outboxes;
  private long progress = -1;
  private long progressAtNanos;
  private long firstDeliveredNanos = Long.MAX_VALUE;

  /** Asks subscribers to confirm all that these outboxes have accepted. */
  Departure(EventLoop loop, Engine engine, List<Outbox> outboxes) {
    this.engine = engine;
    // A file's sender has already waited for those who want its pieces.
    this.outboxes = outboxes.stream().filter(it -> !FileFormat.isPiecesTopic(it.topic())).toList();
    for (Outbox outbox : outboxes) {
      outbox.drain();
      outbox.publication().requestConfirmation(loop.nowNanos());
    }
  }

  /** Whether everything is delivered, or else has been given up with a warning. */
  boolean isReady(long now) {
    boolean delivered = true;
    for (Outbox outbox : outboxes) {
      Publication publication = outbox.publication();
      delivered &= Outboxes.isDelivered(publication, now);
      if (publication.published() > 0 && !publication.discovered(now)) {
        // On a crowded radio, discovery takes longer than the patience.
        progressAtNanos = now;
      }
    }
    if (delivered ? awaitsAnswer(now) : isAdvancing(now)) {
      return false;
    }
    warnOfUndelivered();
    return true;
  }

  /** A neighbour that is too busy to acknowledge a query may be about to subscribe. */
  private boolean awaitsAnswer(long now) {
    firstDeliveredNanos = Math.min(firstDeliveredNanos, now);
    return now - firstDeliveredNanos < LATE_ANSWER_NANOS
        && !engine.areLinksSettled()
        && outboxes.stream().anyMatch(it -> it.publication().published() > 0);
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
      if (owed > 0 && !FileFormat.isTransferTopic(outbox.topic())) {
        Log.LOG.warn(
            "closing with the last {} messages on '{}' unconfirmed: a subscriber stopped answering"
                + " or reading",
            owed,
            outbox.topic());
      }
    }
  }
}
