package io.dunlin.core.stream;

import static io.dunlin.core.base.Nanos.MICRO;

/**
 * Relates another node's monotonic clock to ours. Its readings reach us late, never early, so with
 * 1% allowed for the drift of either clock, each one gives a time that the other clock had
 * certainly reached.
 */
final class OriginClock {
  private long readingMicros = -1;
  private long readAt;

  void onReading(long micros, long now) {
    if (readingMicros < 0 || micros > reachedBy(now)) {
      readingMicros = micros;
      readAt = now;
    }
  }

  /** What the other clock showed at a time of ours, or less. */
  long reachedBy(long nanos) {
    if (readingMicros < 0) {
      return 0;
    }
    long elapsedMicros = (nanos - readAt) / MICRO;
    return Math.max(0, readingMicros + elapsedMicros - Math.abs(elapsedMicros) / 49 - 1);
  }

  /** When it showed this. Drift since the reading must not make a message older than it is. */
  long toLocalNanos(long micros) {
    long elapsedMicros = micros - readingMicros;
    return readAt + (elapsedMicros + Math.max(0, elapsedMicros) / 49) * MICRO;
  }
}
