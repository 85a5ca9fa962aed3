package io.dunlin.core.lock.walk;

import io.dunlin.core.base.Nanos;

/** How long this node's walkers take. It decides only when to retry, and never who may enter. */
final class LapTimes {
  private static final long LEAST_TIMEOUT = 200 * Nanos.MILLI;

  /** A lap visits each node about once, but some take a few times as long. */
  static final int HOPS_PER_NODE = 4;

  private final Neighbourhood neighbourhood;
  private long hopNanos;

  LapTimes(Neighbourhood neighbourhood) {
    this.neighbourhood = neighbourhood;
  }

  void onLap(long nanos, int hops) {
    long sample = nanos / Math.max(1, hops);
    // A pause or a mended link on the way says little of the next lap.
    hopNanos = (7 * hopNanos() + Math.min(sample, 4 * hopNanos() + Nanos.MILLI)) / 8;
  }

  /** When a lap among this many nodes may be given up for lost. */
  long timeoutNanos(int nodes) {
    return Math.max(LEAST_TIMEOUT, HOPS_PER_NODE * hopNanos() * nodes);
  }

  private long hopNanos() {
    return hopNanos > 0 ? hopNanos : neighbourhood.hopNanos();
  }
}
