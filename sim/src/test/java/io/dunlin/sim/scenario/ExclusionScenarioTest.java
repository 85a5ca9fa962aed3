package io.dunlin.sim.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.lock.Protocol;
import io.dunlin.sim.scenario.ExclusionScenario.Motion;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A short run of the thesis's setting. Its figures are in simulated time, so they repeat. */
class ExclusionScenarioTest {
  @Test
  void theCoordinatorServesEveryoneForAFractionOfWhatTheWalkCosts() {
    ExclusionScenario scenario =
        new ExclusionScenario(Motion.LOW, 0, Duration.ofMillis(100), false, 400);
    ExclusionResult walk = scenario.run(Protocol.WALK, 1);
    ExclusionResult coordinator = scenario.run(Protocol.COORDINATOR, 1);

    assertThat(walk.served()).isPositive().isEqualTo(walk.requests());
    assertThat(coordinator.served()).isPositive().isEqualTo(coordinator.requests());
    assertThat(coordinator.transmissionsPerEntry()).isLessThan(walk.transmissionsPerEntry() / 3);
    assertThat(coordinator.meanWait()).isLessThan(walk.meanWait() / 2);
  }
}
