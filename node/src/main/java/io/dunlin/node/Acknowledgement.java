package io.dunlin.node;

/** When a subscriber tells publishers that it has finished with a message. */
public enum Acknowledgement {
  /** As the message is received. */
  AUTOMATIC,
  /** At {@link Subscriber#acknowledge}. Delivery pauses about 1 MiB past the last such call. */
  EXPLICIT
}
