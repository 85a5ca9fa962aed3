package io.dunlin.core.queue;

import org.jspecify.annotations.Nullable;

/**
 * One consumer of a queue or a stored subscription. It asks for nothing until it is polled, and
 * then fetches ahead only as much as it has shown that it can use.
 */
public interface Receiver {
  /** The next message that is due and not expired. After a null, the wake-up says when to retry. */
  @Nullable Lease poll(long nowNanos);

  /**
   * Whether a null from {@link #poll} means that no owner within reach had a message. It is false
   * while owners have yet to be found or to answer, and the wake-up runs when that ends.
   */
  boolean isCurrent(long nowNanos);

  /** Gives back what was fetched ahead, and asks for no more until the next poll. */
  void pause(long nowNanos);

  /** Gives back what was fetched ahead. Leases that were handed out stay good. */
  void close(long nowNanos);
}
