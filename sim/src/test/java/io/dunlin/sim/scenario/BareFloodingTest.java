package io.dunlin.sim.scenario;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BareFloodingTest {
  @Test
  void inOneCellEveryNodeSendsEachMessageOnce() {
    ScenarioResult result =
        new MobileScenario(1)
            .field(10, 100, 100)
            .roles(1, 5)
            .duration(ofSeconds(10))
            .runBareFlooding();
    assertThat(result.delivered()).isEqualTo(20 * 5).isEqualTo(result.expected());
    assertThat(result.airtime().frames()).isEqualTo(20 * 10);
    assertThat(result.airtime().totalNanos())
        .isEqualTo(20 * 10 * (192 + 8 * (256 + 50 + 64)) * 1000L);
  }

  @Test
  void subscribersCanEachReadSomePublishers() {
    ScenarioResult result =
        new MobileScenario(1)
            .field(8, 100, 100)
            .roles(3, 5)
            .publishersPerSubscriber(2)
            .duration(ofSeconds(10))
            .runBareFlooding();
    assertThat(result.delivered()).isEqualTo(20 * 5 * 2).isEqualTo(result.expected());
  }

  @Test
  void theSeedDecidesTheResult() {
    assertThat(run(1)).isEqualTo(run(1)).isNotEqualTo(run(2));
  }

  private static ScenarioResult run(long seed) {
    return new MobileScenario(seed).duration(ofSeconds(20)).runBareFlooding();
  }
}
