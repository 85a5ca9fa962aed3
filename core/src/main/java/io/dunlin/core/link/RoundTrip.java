package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.MILLI;

/** A smoothed round-trip time and its variation, as in RFC 6298. */
public final class RoundTrip {
  /** Hosts are slow to wake, and drivers time in whole milliseconds. */
  private static final long GRANULARITY = 2 * MILLI;

  private static final long LEAST_OUTLIER = 20 * MILLI;

  private long smoothed;
  private long variation;
  private boolean sampled;

  public RoundTrip(long guessNanos) {
    smoothed = guessNanos;
    variation = guessNanos / 2;
  }

  public void add(long sampleNanos) {
    if (sampled) {
      // One host's pause must not stretch every timeout for long after it.
      sampleNanos = Math.min(sampleNanos, 4 * smoothed + LEAST_OUTLIER);
      variation += (Math.abs(smoothed - sampleNanos) - variation) / 4;
      smoothed += (sampleNanos - smoothed) / 8;
    } else {
      smoothed = sampleNanos;
      variation = sampleNanos / 2;
      sampled = true;
    }
  }

  public long smoothed() {
    return smoothed;
  }

  /** How long an answer may take. */
  public long timeout() {
    return smoothed + Math.max(4 * variation, GRANULARITY);
  }
}
