package io.dunlin.core.link;

import java.util.Arrays;

/** The best rate at which one of the last few rounds was delivered, in bytes a nanosecond. */
final class DeliveryRate {
  private final double[] recent = new double[10];
  private int next;
  private double best;
  private double steadyShare = 1;

  double best() {
    return best;
  }

  /** The best rate is partly luck, the more so under loss. The third best is this share of it. */
  double steadyShare() {
    return steadyShare;
  }

  void add(double rate) {
    recent[next] = rate;
    next = (next + 1) % recent.length;
    double[] sorted = recent.clone();
    Arrays.sort(sorted);
    best = sorted[sorted.length - 1];
    steadyShare = best == 0 ? 1 : Math.max(0.9, sorted[sorted.length - 3] / best);
  }

  /** Forgets that it was ever any higher. */
  void lowerTo(double ceiling) {
    Arrays.setAll(recent, i -> Math.min(recent[i], ceiling));
    best = Math.min(best, ceiling);
  }
}
