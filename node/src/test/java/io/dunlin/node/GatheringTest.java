package io.dunlin.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GatheringTest {
  private final Gathering gathering = new Gathering();

  @Test
  void nothingWaitsForALoneSender() {
    sync(1, 0, 0, 300);
    assertThat(gathering.nanosToWait(300)).isZero();
  }

  @Test
  void twoGroupsThatTookTurnsBecomeOne() {
    sync(3, 2, 0, 300);
    arrive(2);
    assertThat(gathering.nanosToWait(350)).isEqualTo(250);
    arrive(1);
    assertThat(gathering.nanosToWait(360)).isZero();
  }

  @Test
  void sendersThatHaveStoppedAreAwaitedOnceAndBriefly() {
    sync(8, 0, 0, 50_000_000);
    assertThat(gathering.nanosToWait(50_000_000)).isEqualTo(1_000_000);
    assertThat(gathering.nanosToWait(51_000_001)).isZero();
    sync(1, 0, 52_000_000, 53_000_000);
    assertThat(gathering.nanosToWait(53_000_000)).isZero();
  }

  private void sync(int before, int meanwhile, long beganNanos, long endedNanos) {
    arrive(before);
    gathering.onSyncBegun();
    arrive(meanwhile);
    gathering.onSyncEnded(beganNanos, endedNanos);
  }

  private void arrive(int senders) {
    for (int i = 0; i < senders; i++) {
      gathering.onArrival();
    }
  }
}
