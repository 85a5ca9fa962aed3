package io.dunlin.core.link;

/**
 * A limit on all that a node sends over one interface, or to one address.
 *
 * @param scope any value that tells caps apart: endpoints with equal scopes share one allowance
 * @param bitsPerSecond counts each datagram with its IP and UDP headers
 * @param headerBytes the size of those headers
 */
public record RateCap(Object scope, long bitsPerSecond, int headerBytes) {
  /** Below this, hellos and acknowledgements would leave nothing for messages. */
  public static final long LEAST_BITS_PER_SECOND = 8_000;

  double nanosPerByte() {
    return 8e9 / bitsPerSecond;
  }
}
