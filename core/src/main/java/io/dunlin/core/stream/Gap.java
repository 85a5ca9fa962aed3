package io.dunlin.core.stream;

/** Messages {@code first} to {@code last}, inclusive, that a subscriber will never get. */
public record Gap(StreamInfo stream, long first, long last) {
  public long count() {
    return last - first + 1;
  }
}
