package io.dunlin.sim.swarm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** {@code -Dseed=N} replays one swarm, and {@code -Dseeds=N} runs more of them. */
class SwarmTest {
  private static final long SEEDS = 150;

  @Test
  void everythingSettlesOnceTheFaultsStop() {
    Long only = Long.getLong("seed");
    if (only == null) {
      long seeds = Long.getLong("seeds", SEEDS);
      assertThat(LongStream.rangeClosed(1, seeds).map(SwarmTest::run).sum()).isGreaterThan(seeds);
    } else {
      run(only);
    }
  }

  @Test
  void aSeedReplaysExactly() {
    for (long seed = 1; seed <= 3; seed++) {
      Swarm first = new Swarm(seed);
      Swarm second = new Swarm(seed);
      assertThat(first.run()).isEqualTo(second.run());
      assertThat(first.fingerprint()).isEqualTo(second.fingerprint());
    }
  }

  private static long run(long seed) {
    try {
      return new Swarm(seed).run();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "replay with -Dtest=SwarmTest -Dseed=" + seed + ": " + e.getMessage(), e);
    }
  }
}
