package io.dunlin.node;

import org.jspecify.annotations.Nullable;

/** One pass over the messages of a queue at the owners within reach. Any thread may call it. */
public interface Browser extends AutoCloseable {
  /** Waits for the next message. Null means the end, or that this or its node is closed. */
  @Nullable Stored next() throws InterruptedException;

  @Override
  void close();
}
