package io.dunlin.sim.net;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LossTest {
  private static final int SAMPLES = 400_000;

  private record Measured(double fraction, double meanRun) {}

  /** Samples once a millisecond. */
  private static Measured measure(Loss model) {
    Loss.Channel channel = model.open(new SplittableRandom(1));
    int lost = 0;
    int runs = 0;
    boolean previous = false;
    for (int i = 0; i < SAMPLES; i++) {
      boolean dropped = channel.drops(i * 1_000_000L);
      lost += dropped ? 1 : 0;
      runs += dropped && !previous ? 1 : 0;
      previous = dropped;
    }
    return new Measured((double) lost / SAMPLES, (double) lost / runs);
  }

  @Test
  void independentLossHasGeometricRuns() {
    Measured measured = measure(Loss.independent(0.2));
    assertThat(measured.fraction()).isCloseTo(0.2, withinPercentage(2));
    assertThat(measured.meanRun()).isCloseTo(1.25, withinPercentage(2));
  }

  @Test
  void burstyLossHasTheGivenFractionAndRunLength() {
    Measured measured = measure(Loss.bursty(0.2, 8));
    assertThat(measured.fraction()).isCloseTo(0.2, withinPercentage(4));
    assertThat(measured.meanRun()).isCloseTo(8, withinPercentage(4));
  }

  @Test
  void fadingHasTheGivenFractionAndOutageLength() {
    Measured measured = measure(Loss.fading(0.3, ofMillis(30)));
    assertThat(measured.fraction()).isCloseTo(0.3, withinPercentage(6));
    assertThat(measured.meanRun()).isCloseTo(30, withinPercentage(8));
  }

  @Test
  void impossibleModelsAreRefused() {
    assertThatThrownBy(() -> Loss.independent(20)).hasMessageContaining("from 0 to 1");
    assertThatThrownBy(() -> Loss.bursty(0.9, 2)).hasMessageContaining("lengthen");
  }
}
