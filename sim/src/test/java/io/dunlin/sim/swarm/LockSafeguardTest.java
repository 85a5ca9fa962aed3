package io.dunlin.sim.swarm;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.lock.Protocol;
import io.dunlin.core.lock.Safeguard;
import io.dunlin.sim.lock.Violation.Promise;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Removing any one safeguard must make the checker fire, in a swarm that passes with it. */
class LockSafeguardTest {
  /** Any change to the engine's timing changes what a seed does, so the search may go on. */
  private static final int MOST_SEEDS = 300;

  @ParameterizedTest
  @CsvSource({
    "WALK, WALK_HOLDER_REFUSES, EXCLUSION, 1",
    "WALK, WALK_SILENCE_HOLDS, EXCLUSION, 1",
    "WALK, WALK_CLOCK_RAISED, FENCING, 1",
    "WALK, WALK_CLOCK_DURABLE, FENCING, 1",
    "WALK, WALK_NEW_STORE_SURVEYS, FENCING, 1",
    "WALK, WALK_ANSWERS_MATCHED, EXCLUSION, 3",
    "WALK, WALK_ORIGIN_VISITED, PROGRESS, 2",
    "WALK, WALK_RESTARTS, PROGRESS, 2",
  })
  void theCheckerFiresWithout(Protocol protocol, Safeguard removed, Promise broken, long known) {
    OptionalLong seed =
        LongStream.range(known, known + MOST_SEEDS)
            .filter(
                each ->
                    new LockSwarm(each, protocol, removed)
                        .run().stream().anyMatch(violation -> violation.promise() == broken))
            .findFirst();
    assertThat(seed).as("a seed from %d that breaks %s", known, broken).isPresent();
    assertThat(new LockSwarm(seed.getAsLong(), protocol, null).run()).as("%s", seed).isEmpty();
  }
}
