package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.SECOND;

/** Measures loss, and how long its bursts are, from the holes in a channel's sequence numbers. */
final class LossMeter {
  /** What a link is taken to lose until it has been measured, so that parity starts above zero. */
  static final double ASSUMED_LOSS = 0.05;

  private static final double MEMORY_DATAGRAMS = 512;
  private static final long MEMORY = 10 * SECOND;
  private static final int ENOUGH_DATAGRAMS = 24;

  /** A longer run is an outage, which says nothing of the link while it works. */
  private static final int LONGEST_BURST = 16;

  private double expected = 10;
  private double lost = expected * ASSUMED_LOSS;
  private double bursts = lost;
  private long halvedAt;
  private boolean measured;

  void onArrival(long skipped, long now) {
    long burst = Math.min(skipped, LONGEST_BURST);
    expected += burst + 1;
    lost += burst;
    bursts += Math.min(burst, 1);
    measured |= expected >= ENOUGH_DATAGRAMS;
    if (expected > MEMORY_DATAGRAMS || (now - halvedAt > MEMORY && expected > ENOUGH_DATAGRAMS)) {
      expected /= 2;
      lost /= 2;
      bursts /= 2;
      halvedAt = now;
    }
  }

  /** A datagram that was taken for lost had only been overtaken. */
  void onLateArrival() {
    lost = Math.max(0, lost - 1);
    bursts = Math.min(bursts, lost);
  }

  boolean isMeasured() {
    return measured;
  }

  double loss() {
    return lost / expected;
  }

  double meanBurst() {
    return bursts < 1 ? 1 : lost / bursts;
  }

  /** Loss as the wire carries it. Under 0.2% is none. */
  int lossCode() {
    return (int) Math.round(255 * loss());
  }
}
