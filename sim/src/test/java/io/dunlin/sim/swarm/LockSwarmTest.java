package io.dunlin.sim.swarm;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.lock.Protocol;
import io.dunlin.core.lock.Safeguard;
import io.dunlin.sim.SimulationFailure;
import io.dunlin.sim.lock.Violation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * {@code -Dseeds=N} runs more swarms, from {@code -Dfirst=N}; {@code -Dseed=N} replays one and
 * prints its story. {@code -Dprotocol=NAME} picks a protocol, and {@code -Dwithout=NAME} removes a
 * safeguard.
 */
class LockSwarmTest {
  private static final long SEEDS = 16;
  private static final int MOST_FAILURES = 20;

  static List<Protocol> protocols() {
    String only = System.getProperty("protocol");
    return only == null
        ? List.of(Protocol.values())
        : List.of(Protocol.valueOf(only.toUpperCase(Locale.ROOT)));
  }

  @ParameterizedTest
  @MethodSource("protocols")
  void faultsBreakNoPromiseAndThenEveryRequestIsServed(Protocol protocol) {
    Long only = Long.getLong("seed");
    String without = System.getProperty("without");
    long first = only == null ? Long.getLong("first", 1) : only;
    long seeds = only == null ? Long.getLong("seeds", SEEDS) : 1;
    List<String> failures = new ArrayList<>();
    long grants = 0;
    for (long seed = first; seed < first + seeds && failures.size() < MOST_FAILURES; seed++) {
      LockSwarm swarm =
          new LockSwarm(seed, protocol, without == null ? null : Safeguard.valueOf(without));
      String replay = "-Dprotocol=%s -Dseed=%d (%s): ".formatted(protocol, seed, swarm);
      try {
        swarm.run().stream()
            .limit(1)
            .map(Violation::toString)
            .forEach(it -> failures.add(replay + it));
      } catch (SimulationFailure e) {
        failures.add(replay + e.getMessage());
        if (only != null) {
          throw e;
        }
      } finally {
        if (only != null) {
          System.out.println(swarm.story());
        }
      }
      grants += swarm.grants();
    }
    if (!failures.isEmpty()) {
      throw new AssertionError("replay with -Dtest=LockSwarmTest\n" + String.join("\n", failures));
    }
    assertThat(grants).isGreaterThan(5 * seeds);
    if (seeds > SEEDS) {
      System.out.printf("%s: %d seeds, %d grants, no violation%n", protocol, seeds, grants);
    }
  }

  @ParameterizedTest
  @MethodSource("protocols")
  void aSeedReplaysExactly(Protocol protocol) {
    LockSwarm first = new LockSwarm(1, protocol, null);
    LockSwarm second = new LockSwarm(1, protocol, null);
    first.run();
    second.run();
    assertThat(first.fingerprint()).isEqualTo(second.fingerprint());
    assertThat(first.story()).isEqualTo(second.story());
  }
}
