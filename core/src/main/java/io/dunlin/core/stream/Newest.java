package io.dunlin.core.stream;

/** The last message that one subscription was handed from a latest-only stream. */
public final class Newest {
  /** An application's thread looks, as it takes a message from its inbox. */
  volatile long sequence;

  Newest() {}
}
