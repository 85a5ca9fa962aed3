package io.dunlin.sim.move;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RandomWaypointTest {
  private static final long SECOND = 1_000_000_000;

  @Test
  void staysInTheFieldBelowItsTopSpeedAndPauses() {
    Mobility track =
        new RandomWaypoint(1500, 300, 10, 20, ofSeconds(35)).track(new SplittableRandom(1));
    Position last = track.position(0);
    int still = 0;
    for (int second = 1; second <= 20_000; second++) {
      Position next = track.position(second * SECOND);
      assertThat(next.x()).isBetween(0.0, 1500.0);
      assertThat(next.y()).isBetween(0.0, 300.0);
      assertThat(next.distance(last)).isLessThanOrEqualTo(20);
      still += next.equals(last) ? 1 : 0;
      last = next;
    }
    // A leg averages some 525 m and 36 s, so about half the time is spent paused.
    assertThat(still).isBetween(8_500, 11_000);
  }

  @Test
  void doesNotDependOnHowOftenItIsAsked() {
    RandomWaypoint field = new RandomWaypoint(1500, 300, 0, 20, Duration.ZERO);
    Mobility often = field.track(new SplittableRandom(2));
    for (int second = 0; second < 5000; second++) {
      often.position(second * SECOND);
    }
    assertThat(often.position(5000 * SECOND))
        .isEqualTo(field.track(new SplittableRandom(2)).position(5000 * SECOND));
  }
}
