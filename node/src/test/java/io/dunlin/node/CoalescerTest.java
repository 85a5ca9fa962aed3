package io.dunlin.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CoalescerTest {
  private static final int CALLS = 1_000;
  private static final long SLOW_TURN_NANOS = 300_000;

  @Test
  void callsBackToBackShareTurnsHoweverLongThoseTake() {
    assertThat(turnsTaken(5_000)).isLessThan(CALLS / 20);
  }

  @Test
  void callsWithPausesBetweenThemNeverWait() {
    assertThat(turnsTaken(100_000)).isEqualTo(CALLS);
  }

  private static int turnsTaken(long pauseNanos) {
    Coalescer coalescer = new Coalescer();
    int turns = 0;
    long now = 0;
    for (int call = 0; call < CALLS; call++) {
      now += pauseNanos;
      if (!coalescer.mayPostponeTurn(true, now)) {
        turns++;
        now += SLOW_TURN_NANOS;
        coalescer.onCallersTurnEnded(now);
      }
    }
    return turns;
  }
}
