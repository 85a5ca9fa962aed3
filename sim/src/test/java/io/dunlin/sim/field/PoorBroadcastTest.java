package io.dunlin.sim.field;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.link.LinkStatus;
import io.dunlin.core.link.LinkStatus.Broadcasts;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.protocol.Seeded;
import io.dunlin.sim.radio.Medium;
import io.dunlin.sim.radio.Radio;
import io.dunlin.sim.workload.Workload;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Radios on which broadcast is worse than unicast. Plain unicast is the same nodes as peers. */
class PoorBroadcastTest {
  private static final Radio SAME_RATE =
      Radio.dsss().withDataRate(11_000_000).withBasicRate(11_000_000);
  private static final Radio SLOW_BROADCAST = Radio.dsss().withDataRate(24_000_000);

  /** The chance that a node, by its number, loses a broadcast at this time. */
  private interface Fault {
    double loss(int node, Duration now);
  }

  @Test
  void broadcastThatIsFarLossierCostsLittleMoreThanUnicast() {
    for (double loss : new double[] {0.25, 0.5, 0.8}) {
      for (int subscribers : new int[] {2, 4}) {
        for (Radio radio : List.of(SAME_RATE, Radio.dsss())) {
          compare(radio, subscribers, (node, now) -> loss, nodes -> {});
        }
      }
    }
  }

  @Test
  void broadcastThatIsFarSlowerAndLossierIsGivenUp() {
    compare(
        SLOW_BROADCAST,
        3,
        (node, now) -> 0.3,
        nodes ->
            assertThat(nodes.get(0).engine().links())
                .allMatch(link -> link.broadcasts() == Broadcasts.TOO_SLOW));
  }

  @Test
  void broadcastThatStopsWorkingIsReplacedByUnicastWithAWarning() {
    compare(
        SAME_RATE,
        3,
        (node, now) -> now.toSeconds() < 10 ? 0 : 1,
        nodes -> {
          assertThat(nodes.get(0).engine().links())
              .allMatch(link -> link.up() && link.broadcasts() == Broadcasts.NOT_HEARD);
          assertThat(nodes.get(0).warnings()).hasSize(3).allMatch(it -> it.contains("by unicast"));
        });
  }

  @Test
  void aDeviceThatBroadcastNeverReachesIsServedByUnicastWithAWarning() {
    compare(
        SAME_RATE,
        3,
        (node, now) -> node == 3 ? 1 : 0,
        nodes -> {
          assertThat(nodes.get(0).engine().links())
              .filteredOn(link -> link.broadcasts() != Broadcasts.USABLE)
              .extracting(LinkStatus::name)
              .containsExactly("n3");
          assertThat(nodes.get(0).warnings())
              .singleElement()
              .asString()
              .contains("n3", "hears none");
        });
  }

  private static void compare(
      Radio radio, int subscribers, Fault fault, Consumer<List<SimNode>> check) {
    Seeded.run(
        1,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(subscribers + 1);
          Medium air = sim.medium(radio);
          SplittableRandom random = sim.forkRandom();
          for (SimNode node : nodes) {
            int number = nodes.indexOf(node);
            air.join(node, 0, 0);
            node.tapReceived(
                it -> !it.isBroadcast() || random.nextDouble() >= fault.loss(number, sim.now()));
          }
          long airtime = airtimeToDeliver(sim, load, nodes, air);
          double ratio = (double) airtime / plainUnicast(sim.seed(), radio, nodes.size());
          assertThat(ratio)
              .as("airtime, with %d subscribers on %s", subscribers, radio)
              .isLessThan(1.2);
          check.accept(nodes);
        });
  }

  private static long plainUnicast(long seed, Radio radio, int count) {
    Simulation sim = new Simulation(seed);
    List<SimNode> nodes = sim.nodes(count);
    Medium air = sim.medium(radio);
    for (SimNode node : nodes) {
      air.join(node, 0, 0);
      node.run(engine -> engine.removeBroadcastGroup(air.group(), node.nowNanos()));
    }
    nodes.stream().skip(1).forEach(node -> node.addPeer(air.station(nodes.get(0)).address()));
    return airtimeToDeliver(sim, new Workload(sim), nodes, air);
  }

  private static long airtimeToDeliver(
      Simulation sim, Workload load, List<SimNode> nodes, Medium air) {
    nodes.stream().skip(1).forEach(node -> load.subscribe(node, "t"));
    sim.runFor(seconds(3));
    load.publisher(nodes.get(0), "t").size(1000).count(250).every(ms(100));
    load.awaitDelivery(seconds(35));
    return air.airtime().totalNanos();
  }
}
