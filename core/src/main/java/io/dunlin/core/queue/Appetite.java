package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.MILLI;

/**
 * How much a consumer should fetch ahead: what it can get through in a moment and a round trip. So
 * a fast one streams, and a slow one takes each message only as it asks, and hoards none from
 * others.
 */
final class Appetite {
  private static final long HORIZON = 100 * MILLI;
  private static final int MAX_WINDOW = 4096;

  private long tookAt;
  private boolean working;

  /** The time from taking a message to asking for the next; 0 until that has been seen. */
  private long serviceNanos;

  void onPoll(long now) {
    if (working) {
      working = false;
      long sample = Math.max(1, now - tookAt);
      // Slowing down is believed sooner than speeding up.
      serviceNanos =
          serviceNanos == 0
              ? sample
              : serviceNanos + (sample - serviceNanos) / (sample > serviceNanos ? 2 : 8);
    }
  }

  void onTaken(long now) {
    working = true;
    tookAt = now;
  }

  boolean isWorking() {
    return working;
  }

  long window(long roundTripNanos) {
    return serviceNanos == 0 ? 0 : Math.min(MAX_WINDOW, horizon(roundTripNanos) / serviceNanos);
  }

  static long horizon(long roundTripNanos) {
    return HORIZON + 2 * roundTripNanos;
  }
}
