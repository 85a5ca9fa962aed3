package io.dunlin.sim.swarm;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.sim.SimulationFailure;
import io.dunlin.sim.swarm.Reach.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * {@code -Dseeds=N} runs more swarms, from {@code -Dfirst=N}, and prints how often they reached the
 * hard paths; {@code -Dseed=N} replays one and prints its story.
 */
class QueueSwarmTest {
  private static final long SEEDS = 60;
  private static final int MOST_FAILURES = 40;

  @Test
  void faultsBreakNoPromiseAndThenEveryStoreDrains() {
    Long only = Long.getLong("seed");
    if (only != null) {
      replay(only);
      return;
    }
    long first = Long.getLong("first", 1);
    long seeds = Long.getLong("seeds", SEEDS);
    List<String> failures = new ArrayList<>();
    Reach reach = new Reach();
    for (long seed = first; seed < first + seeds && failures.size() < MOST_FAILURES; seed++) {
      QueueSwarm swarm = new QueueSwarm(seed);
      try {
        reach.addSeed(swarm.run());
      } catch (SimulationFailure e) {
        failures.add("-Dseed=%d (%s): %s".formatted(seed, swarm, e.getMessage()));
      }
    }
    if (!failures.isEmpty()) {
      throw new AssertionError("replay with -Dtest=QueueSwarmTest\n" + String.join("\n", failures));
    }
    if (seeds > SEEDS) {
      System.out.printf("%d seeds, no violation%n%s%n", seeds, reach);
    }
    if (seeds >= SEEDS) {
      assertThat(List.of(Path.HANDED_OVER, Path.CARRYING, Path.RESTART_WITH_VOTE))
          .allSatisfy(path -> assertThat(reach.of(path)).isPositive());
    }
  }

  @Test
  void aSeedReplaysExactly() {
    for (long seed = 1; seed <= 3; seed++) {
      QueueSwarm first = new QueueSwarm(seed);
      QueueSwarm second = new QueueSwarm(seed);
      first.run();
      second.run();
      assertThat(first.fingerprint()).isEqualTo(second.fingerprint());
      assertThat(first.story()).isEqualTo(second.story());
    }
  }

  private static void replay(long seed) {
    QueueSwarm swarm = new QueueSwarm(seed);
    try {
      swarm.run();
    } finally {
      System.out.println(swarm + "\n" + swarm.story());
    }
  }
}
