package io.dunlin.bench.suite;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StealTest {
  @Test
  void isAShareOfAllTimeWithoutGuestsWhichUserTimeIncludes() {
    Steal before = Steal.parse("cpu  100 0 10 500 0 0 0 7 3 0");
    Steal after = Steal.parse("cpu  200 0 30 530 0 0 0 57 90 0");
    assertThat(after.shareSince(before)).isEqualTo(0.25);
  }
}
