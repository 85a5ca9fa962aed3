package io.dunlin.sim.protocol;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.wired.Link;
import io.dunlin.sim.workload.Workload;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tail of 500 small messages a second to three subscribers, and what it costs. */
class SteadyStreamTest {
  private static final int MESSAGES = 50_000;
  private static final int HEADER_BYTES = 42;
  private static final Duration NEAR = Duration.ofNanos(50_000);

  private record Outcome(double p99AboveDelayMillis, double bytesPerMessage) {}

  @ParameterizedTest(name = "{0} loss, {1} ms")
  @CsvSource({"0.1, 20, 7", "0.2, 20, 25", "0.2, 100, 60"})
  void parityMendsAFarPathWithoutARoundTrip(double loss, int delayMillis, double mostMillis) {
    Seeded.run(
        1,
        (sim, load) -> {
          Outcome outcome = stream(sim, load, loss, ms(delayMillis));
          assertThat(outcome.p99AboveDelayMillis()).isLessThan(mostMillis);
          assertThat(outcome.bytesPerMessage()).isLessThan(675);
        });
  }

  @Test
  void aMissedBeatIsMendedBeforeTheNextForLittleMoreThanTheRepair() {
    Seeded.run(
        1,
        (sim, load) -> {
          Outcome outcome = stream(sim, load, 0.1, NEAR);
          assertThat(outcome.p99AboveDelayMillis()).isLessThan(1);
          assertThat(outcome.bytesPerMessage()).isLessThan(550);
        });
  }

  @Test
  void aPublishersShortPausesDoNotThinItsParity() {
    Seeded.run(
        1,
        (sim, load) -> {
          sim.every(
              ms(311),
              () -> {
                sim.allNodes().get(0).pause();
                sim.after(ms(5), sim.allNodes().get(0)::resume);
              });
          assertThat(stream(sim, load, 0.2, ms(20)).p99AboveDelayMillis()).isLessThan(25);
        });
  }

  private static Outcome stream(Simulation sim, Workload load, double loss, Duration delay) {
    List<SimNode> nodes = sim.nodes(4);
    Link lan = sim.lan(nodes).rate(1_000_000_000).delay(delay);
    nodes.subList(1, 4).forEach(node -> load.subscribe(node, "t"));
    sim.runFor(seconds(3));
    lan.loss(loss);
    long[] bytes = {0};
    for (SimNode node : nodes) {
      node.tapSent(
          datagram -> {
            bytes[0] += datagram.bytes().length + HEADER_BYTES;
            return true;
          });
    }
    load.publisher(nodes.get(0), "t").size(275).count(MESSAGES).afterDiscovery().every(ms(2));
    Duration p99 = load.awaitDelivery(seconds(110)).latency().p99();
    return new Outcome(p99.minus(delay).toNanos() / 1e6, (double) bytes[0] / MESSAGES);
  }
}
