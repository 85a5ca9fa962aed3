package io.dunlin.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SuspendsTest {
  private static final long MILLI = 1_000_000;
  private static final long TICK = 10 * MILLI;

  private long awake = 123_456_789;
  private long asleep = 5_000 * MILLI;
  private long wallStep;
  private long readingTakes;

  private final Suspends suspends =
      new Suspends(() -> awake, this::uptime, () -> (awake + asleep + wallStep) / MILLI);

  private long uptime() {
    awake += readingTakes;
    long reading = (awake + asleep) / TICK * TICK;
    awake += readingTakes;
    return reading;
  }

  @Test
  void sleepIsSeenAtOnceAndNeverOverstated() {
    long before = asleep;
    SplittableRandom random = new SplittableRandom(1);
    for (int step = 0; step < 10_000; step++) {
      awake += random.nextLong(50 * MILLI);
      if (random.nextInt(10) == 0) {
        asleep += 20 * MILLI + random.nextLong(60_000 * MILLI);
      }
      assertThat(asleep - before - suspends.sleptNanos()).isBetween(0L, 2 * TICK);
    }
  }

  @Test
  void neitherAStepOfTheWallClockNorASlowReadingIsSleep() {
    readingTakes = 300 * MILLI;
    for (long years : new long[] {56, -56, 1}) {
      wallStep = years * 365 * 86_400_000 * MILLI;
      assertThat(suspends.sleptNanos()).isZero();
    }
  }

  @Test
  void sleepThatTheWallClockHidesIsSeenWithinASecond() {
    suspends.sleptNanos();
    asleep += 9_000 * MILLI;
    wallStep -= 9_000 * MILLI;
    awake += 1_000 * MILLI;
    assertThat(suspends.sleptNanos()).isBetween(9_000 * MILLI - 2 * TICK, 9_000 * MILLI);
  }
}
