package io.dunlin.node;

/**
 * Says how long a sync should wait for company. Threads that send flat out come back just after the
 * sync that released them. If the next began without them, they would settle into two groups that
 * take turns, and each would wait for two syncs. So it waits until as many have come as were busy
 * before, though for no longer than a sync takes. A lone sender never waits.
 */
final class Gathering {
  private static final long MOST_NANOS = 1_000_000;

  private int arrived;
  private int syncing;
  private int expected;
  private long untilNanos;

  void onArrival() {
    arrived++;
  }

  void onSyncBegun() {
    syncing = arrived;
    arrived = 0;
  }

  void onSyncEnded(long beganNanos, long nowNanos) {
    expected = syncing + arrived;
    untilNanos = nowNanos + Math.min(nowNanos - beganNanos, MOST_NANOS);
  }

  long nanosToWait(long nowNanos) {
    return expected <= 1 || arrived >= expected ? 0 : Math.max(0, untilNanos - nowNanos);
  }
}
