package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;
import static io.dunlin.core.base.Nanos.SECOND;

/** Takes round trips apart: the link's own delay, a standing queue, and hosts that stall. */
final class PathDelay {
  private static final long MEMORY = 10 * SECOND;
  private static final long LEAST_STALL = 8 * MILLI;
  private static final long LONGEST_STALL = 100 * MILLI;

  private long least;
  private long leastAt;
  private boolean measured;
  private long leastThisRound = NEVER;
  private long standing;
  private boolean falling;
  private int emptyingRounds;
  private long peak;
  private long stall;
  private long sampledAt;

  PathDelay(long guessNanos) {
    least = guessNanos;
  }

  long least() {
    return least;
  }

  /** The least round trip of the last round, which includes any queue that stood through it. */
  long standing() {
    return standing;
  }

  /** Whether that is less than in the round before. */
  boolean isFalling() {
    return falling;
  }

  /** How long either host has lately gone unscheduled, or an acknowledgement has waited. */
  long stall() {
    return Math.max(LEAST_STALL, stall);
  }

  /** Our own queue hides the link's true delay, so now and then it must be let run empty. */
  boolean isEmptying() {
    return emptyingRounds > 0;
  }

  void add(long roundTripNanos, long now) {
    if (!measured || roundTripNanos <= least + MILLI) {
      // A quick handshake counts too, since a channel's first datagram may already meet a queue.
      boolean trusted = measured || least < Handshakes.UNTIMED_ROUND_TRIP;
      least = trusted ? Math.min(least, roundTripNanos) : roundTripNanos;
      leastAt = now;
      measured = true;
    }
    leastThisRound = Math.min(leastThisRound, roundTripNanos);

    // A queue drains slowly, so a sharp fall in delay is the end of a stall.
    long elapsed = Math.min(now - sampledAt, SECOND);
    sampledAt = now;
    peak = Math.max(roundTripNanos, peak - elapsed / 3);
    stall =
        Math.max(
            stall - stall * elapsed / (2 * SECOND), Math.min(peak - roundTripNanos, LONGEST_STALL));
  }

  /** Ends a round, and says whether a queue of at least this long stood through all of it. */
  boolean endRound(long shortestQueueNanos, long now) {
    boolean queued =
        leastThisRound - least > Math.max(shortestQueueNanos, Math.max(stall(), least / 8));
    if (emptyingRounds == 0 && now - leastAt > Math.max(MEMORY, 40 * least)) {
      emptyingRounds = 2;
    } else if (emptyingRounds > 0 && --emptyingRounds == 0) {
      least = leastThisRound;
      leastAt = now;
    }
    falling = leastThisRound < standing - standing / 32;
    standing = leastThisRound;
    leastThisRound = NEVER;
    return queued;
  }
}
