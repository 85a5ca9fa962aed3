package io.dunlin.core.stream;

/** Takes a subscription's messages and gaps, in order. It must not call back into the core. */
public interface Inbox {
  void onMessage(Delivery delivery);

  void onGap(Gap gap);
}
