package io.dunlin.core.stream;

import static io.dunlin.core.base.Nanos.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OriginClockTest {
  @Test
  void aSlowClockDoesNotMakeAFreshMessageOld() {
    OriginClock clock = new OriginClock();
    clock.onReading(0, 0);
    assertThat(clock.toLocalNanos(2_940_000)).isBetween(3 * SECOND, 3 * SECOND + 1000);
  }
}
