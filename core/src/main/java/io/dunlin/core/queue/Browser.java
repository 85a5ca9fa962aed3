package io.dunlin.core.queue;

import org.jspecify.annotations.Nullable;

/** One pass over a queue's due messages at the owners within reach, a page at a time. */
public interface Browser {
  /** The next message. After a null, unless it is done, the wake-up says when to retry. */
  @Nullable StoredMessage poll(long nowNanos);

  boolean isDone();

  void close();
}
