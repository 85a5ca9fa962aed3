package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * This node's latest persistent topic messages. A subscription may be older than the news of it,
 * and takes from here what was published in between.
 */
final class Backfill {
  /** What a message counts for beside its size, which bounds the index of very small ones. */
  private static final int OVERHEAD_BYTES = 256;

  private final Environment environment;
  private final Stock stock;
  private final long windowNanos;
  private final ArrayDeque<Body> bodies = new ArrayDeque<>();
  private final Timer ageing;
  private long bytes;

  Backfill(Environment environment, Stock stock) {
    this.environment = environment;
    this.stock = stock;
    windowNanos = environment.settings().backfill().toNanos();
    ageing = environment.context().timer(this::trim);
  }

  boolean isEmpty() {
    return bodies.isEmpty();
  }

  boolean takes(String topic) {
    return windowNanos > 0 && !Names.isTemporary(topic);
  }

  /** Takes back bodies whose use by this window has been counted. */
  void restore(List<Body> recent, long now) {
    recent.forEach(this::append);
    trim(now);
  }

  void add(Body body, long now) {
    body.users++;
    append(body);
    trim(now);
  }

  /** The messages published from a time on, oldest first. */
  Deque<Body> since(long nanos) {
    Deque<Body> latest = new ArrayDeque<>();
    for (var each = bodies.descendingIterator(); each.hasNext(); ) {
      Body body = each.next();
      if (body.sentNanos < nanos) {
        break;
      }
      latest.addFirst(body);
    }
    return latest;
  }

  /** Above the id of each message here, and no higher than that of any to come. */
  long nextId() {
    return bodies.isEmpty() ? 1 : bodies.getLast().id + 1;
  }

  private void append(Body body) {
    bodies.add(body);
    bytes += weightOf(body);
  }

  private long weightOf(Body body) {
    return environment.journal().size(body.id) + (long) OVERHEAD_BYTES;
  }

  private void trim(long now) {
    while (!bodies.isEmpty()
        && (bytes > environment.streamSettings().retentionBytes()
            || now - bodies.getFirst().sentNanos >= windowNanos)) {
      Body oldest = bodies.remove();
      bytes -= weightOf(oldest);
      stock.release(oldest);
    }
    if (!bodies.isEmpty() && !ageing.isSet()) {
      long leftNanos = windowNanos - (now - bodies.getFirst().sentNanos);
      ageing.set(now + Math.min(leftNanos, 3600 * SECOND) + SECOND);
    }
  }
}
