package io.dunlin.core.stream;

/** Takes a subscription's messages and gaps, in order. It must not call back into the core. */
public interface Inbox {
  void onMessage(Delivery delivery);

  void onGap(Gap gap);

  /** For reports: the selector that its application puts to each message, if any. */
  default String selector() {
    return "";
  }

  /** For reports: how many of the latest messages, in a row, that selector has turned down. */
  default long excluded() {
    return 0;
  }
}
