package io.dunlin.core.link;

import java.util.Arrays;

/**
 * Remembers which of a sender's latest 8192 counters were seen, and refuses all older ones. Ask
 * {@link #isFresh} before opening a datagram, and {@link #record} it only once it proved authentic.
 */
final class ReplayWindow {
  private static final int BITS = 8192;

  private final long[] seen = new long[BITS / Long.SIZE];
  private final long floor;
  private long highest;

  /** Counters at or below the floor, which is -1 or more, are refused. */
  ReplayWindow(long floor) {
    this.floor = floor;
    this.highest = floor;
  }

  boolean isBeforeFloor(long counter) {
    return counter <= floor;
  }

  boolean isFresh(long counter) {
    return counter > highest
        || (counter > floor
            && highest - counter < BITS
            && (seen[wordOf(counter)] & bitOf(counter)) == 0);
  }

  /** Does nothing for a counter that is not fresh. */
  void record(long counter) {
    if (!isFresh(counter)) {
      return;
    }
    if (counter - BITS >= highest) {
      Arrays.fill(seen, 0);
      highest = counter;
    }
    while (highest < counter) {
      highest++;
      seen[wordOf(highest)] &= ~bitOf(highest);
    }
    seen[wordOf(counter)] |= bitOf(counter);
  }

  /** The highest counter recorded, or the floor if there is none. */
  long highest() {
    return highest;
  }

  private static int wordOf(long counter) {
    return (int) (counter & (BITS - 1)) / Long.SIZE;
  }

  private static long bitOf(long counter) {
    return 1L << (counter & (Long.SIZE - 1));
  }
}
