package io.dunlin.sim.time;

/**
 * A node's monotonic clock.
 *
 * @param originNanos the simulated time at which it reads zero
 * @param drift how much it gains: 0.01 runs 1% fast, and -0.01 runs 1% slow
 */
public record NodeClock(long originNanos, double drift) {
  public NodeClock {
    if (!(Math.abs(drift) <= 0.5)) {
      throw new IllegalArgumentException("drift must be from -0.5 to 0.5, not " + drift);
    }
  }

  public long read(long simulatedNanos) {
    long elapsed = simulatedNanos - originNanos;
    return elapsed + (long) (elapsed * drift);
  }

  /** The first simulated time, to within rounding, at which it reads at least this much. */
  public long whenReads(long localNanos) {
    long simulated = originNanos + (long) (localNanos / (1 + drift));
    while (read(simulated) < localNanos) {
      simulated++;
    }
    return simulated;
  }
}
