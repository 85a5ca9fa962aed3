package io.dunlin.sim.scenario;

import io.dunlin.core.base.Counter;
import io.dunlin.sim.radio.Airtime;
import io.dunlin.sim.workload.Latency;
import java.util.Map;

/**
 * One run of a {@link MobileScenario}.
 *
 * @param expected the messages that the workload called for, once per subscriber, even if a blocked
 *     publisher never sent them
 * @param airtime from the first node's start to the end of the drain, control traffic included
 * @param counters the sums over all engines; empty for bare flooding
 * @param fingerprint see {@link io.dunlin.sim.Simulation#fingerprint}
 */
public record ScenarioResult(
    long expected,
    long delivered,
    Latency latency,
    Airtime airtime,
    Map<Counter, Long> counters,
    long fingerprint) {

  public double deliveryRatio() {
    return (double) delivered / expected;
  }

  public double airtimeRelativeTo(ScenarioResult baseline) {
    return (double) airtime.totalNanos() / baseline.airtime.totalNanos();
  }

  public long count(Counter counter) {
    return counters.getOrDefault(counter, 0L);
  }
}
