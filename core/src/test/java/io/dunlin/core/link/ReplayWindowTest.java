package io.dunlin.core.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.dunlin.core.Seeds;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReplayWindowTest {
  private static final int[] STEPS = {0, 0, 0, 0, 1, -1, -64, 64, -4096, 4096, -8192, -8192, 8192};

  @Test
  void acceptsEachRecentCounterOnce() {
    Seeds.forEach(
        100,
        random -> {
          long floor = random.nextBoolean() ? -1 : random.nextLong(1L << 60);
          ReplayWindow window = new ReplayWindow(floor);
          Set<Long> seen = new HashSet<>();
          long highest = floor;
          for (int step = 0; step < 3000; step++) {
            long counter = highest + STEPS[random.nextInt(STEPS.length)] + random.nextInt(5) - 2;
            boolean fresh = counter > floor && counter > highest - 8192 && seen.add(counter);
            assertEquals(fresh, window.isFresh(counter));
            window.record(counter);
            highest = Math.max(highest, counter);
            assertEquals(highest, window.highest());
          }
        });
  }

  @Test
  void survivesExtremeCounters() {
    ReplayWindow window = new ReplayWindow(-1);
    assertThat(window.isFresh(Long.MIN_VALUE)).isFalse();
    window.record(Long.MAX_VALUE);
    assertThat(window.isFresh(Long.MAX_VALUE)).isFalse();
    assertThat(window.isFresh(Long.MAX_VALUE - 1)).isTrue();
    assertThat(window.isFresh(0)).isFalse();
  }
}
