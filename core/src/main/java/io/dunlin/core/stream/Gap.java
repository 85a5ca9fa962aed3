package io.dunlin.core.stream;

/**
 * Messages {@code first} to {@code last}, inclusive, that a subscriber will never get.
 *
 * @param tooLarge whether it is one message that did not fit the subscriber's heap
 */
public record Gap(StreamInfo stream, long first, long last, boolean tooLarge) {
  public Gap(StreamInfo stream, long first, long last) {
    this(stream, first, last, false);
  }

  public long count() {
    return last - first + 1;
  }
}
