package io.dunlin.sim.net;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** A model of random loss. Each direction between two hosts runs its own instance. */
public interface Loss {
  Loss NONE = random -> nowNanos -> false;

  /** One direction's state. It is asked once for each datagram or frame, in time order. */
  interface Channel {
    boolean drops(long nowNanos);
  }

  Channel open(SplittableRandom random);

  /** Loses each datagram with the same probability. */
  static Loss independent(double probability) {
    requireProbability(probability);
    return random -> nowNanos -> random.nextDouble() < probability;
  }

  /** Loses a fraction of all datagrams, in runs of geometric length. */
  static Loss bursty(double fraction, double meanBurstDatagrams) {
    if (!(meanBurstDatagrams >= 1 && fraction <= meanBurstDatagrams / (meanBurstDatagrams + 1))) {
      throw new IllegalArgumentException(
          "bursts of "
              + meanBurstDatagrams
              + " cannot lose "
              + fraction
              + " of all datagrams; lengthen them");
    }
    double badToGood = 1 / meanBurstDatagrams;
    return gilbertElliott(Math.min(1, badToGood * fraction / (1 - fraction)), badToGood, 0, 1);
  }

  /** A chain of two states that steps once per datagram, and starts in its steady state. */
  static Loss gilbertElliott(
      double goodToBad, double badToGood, double lossWhenGood, double lossWhenBad) {
    List.of(goodToBad, badToGood, lossWhenGood, lossWhenBad).forEach(Loss::requireProbability);
    return random ->
        new Channel() {
          private boolean bad = random.nextDouble() * (goodToBad + badToGood) < goodToBad;

          @Override
          public boolean drops(long nowNanos) {
            bad ^= random.nextDouble() < (bad ? badToGood : goodToBad);
            return random.nextDouble() < (bad ? lossWhenBad : lossWhenGood);
          }
        };
  }

  /**
   * Loses everything for a fraction of the time, in outages of exponential length. Unlike a {@link
   * #bursty} run, an outage ends by waiting and not by sending.
   */
  static Loss fading(double fraction, Duration meanOutage) {
    requireProbability(fraction);
    double memoryNanos = meanOutage.toNanos() * (1 - fraction);
    return random ->
        new Channel() {
          private boolean out = random.nextDouble() < fraction;
          private long lastNanos;

          @Override
          public boolean drops(long nowNanos) {
            // A two-state process in continuous time forgets its state at a constant rate.
            if (random.nextDouble() >= StrictMath.exp((lastNanos - nowNanos) / memoryNanos)) {
              out = random.nextDouble() < fraction;
            }
            lastNanos = nowNanos;
            return out;
          }
        };
  }

  private static void requireProbability(double value) {
    if (!(value >= 0 && value <= 1)) {
      throw new IllegalArgumentException("a probability must be from 0 to 1, not " + value);
    }
  }
}
