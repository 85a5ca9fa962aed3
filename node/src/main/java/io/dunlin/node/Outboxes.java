package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.stream.Publication;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A node's open streams. A stream outlives its last publisher by a little, so that opening one for
 * each message needs no visit to the loop. Other threads only open publishers.
 */
final class Outboxes {
  private static final long MAX_BATCH_BYTES = 256 << 10;
  private static final long SWEEP_NANOS = 1_000_000_000;

  private final EventLoop loop;
  private final Engine engine;
  private final long batchBytes;
  private final Map<String, Outbox> byKey = new ConcurrentHashMap<>();
  private boolean sweeping;
  private boolean shut;
  private volatile boolean synchronous;

  Outboxes(EventLoop loop, Engine engine, long retentionBytes) {
    this.loop = loop;
    this.engine = engine;
    batchBytes = Math.min(MAX_BATCH_BYTES, retentionBytes / 16);
  }

  Publisher open(String topic, int priority, Commits commits, FileTransfers files) {
    Envelopes.checkPriority(priority);
    Outbox outbox = byKey.get(key(topic, priority));
    if (outbox == null || !outbox.retain()) {
      outbox = loop.call(() -> retain(topic, priority));
    }
    return new OutboxPublisher(loop, outbox, commits, this, files);
  }

  /** Makes later publishers wait for each message to arrive, since nothing will flush them. */
  void deliverBeforeReturning() {
    synchronous = true;
  }

  boolean deliversBeforeReturning() {
    return synchronous;
  }

  /** Once {@link #deliverBeforeReturning} has been called, waits for all that was published. */
  void deliverIfNothingElseWill() {
    if (synchronous) {
      try {
        Departure departure =
            loop.call(() -> new Departure(loop, engine, List.copyOf(byKey.values())));
        loop.await(departure::isReady, Publisher.FOREVER);
      } catch (InterruptedException e) {
        // The message is already accepted, so this only ends the wait.
        Thread.currentThread().interrupt();
      }
    }
  }

  private static String key(String topic, int priority) {
    return Integer.toString(priority).concat(topic);
  }

  /** Opens a stream if need be, and keeps it open until it is released. */
  Outbox retain(String topic, int priority) {
    String key = key(topic, priority);
    if (shut) {
      throw loop.stoppedError();
    }
    Outbox outbox = byKey.get(key);
    if (outbox == null) {
      Publication publication =
          Refusals.translate(() -> engine.publish(topic, priority, loop.nowNanos()));
      outbox = new Outbox(loop, topic, priority, publication, batchBytes);
      byKey.put(key, outbox);
      scheduleSweep();
    }
    outbox.retain();
    return outbox;
  }

  private void scheduleSweep() {
    if (!sweeping && !byKey.isEmpty()) {
      sweeping = true;
      loop.after(SWEEP_NANOS, this::sweep);
    }
  }

  /** A stream that still owes messages stays, so that closing the node will wait for it. */
  private void sweep() {
    sweeping = false;
    for (Iterator<Outbox> each = byKey.values().iterator(); each.hasNext() && !shut; ) {
      Outbox outbox = each.next();
      if (!outbox.isHeld()
          && isDelivered(outbox.publication(), loop.nowNanos())
          && outbox.shutIfUnused()) {
        each.remove();
        outbox.publication().close();
      }
    }
    scheduleSweep();
  }

  static boolean isDelivered(Publication publication, long nowNanos) {
    return publication.published() == 0
        || (publication.discovered(nowNanos) && publication.received() >= publication.published());
  }

  void drain() {
    byKey.values().forEach(Outbox::drain);
  }

  /** Refuses further messages and streams, and returns the streams that are open. */
  Collection<Outbox> shut() {
    shut = true;
    byKey.values().forEach(Outbox::shut);
    return byKey.values();
  }
}
