package io.dunlin.sim.field;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.net.Address;
import io.dunlin.sim.protocol.Seeded;
import io.dunlin.sim.wired.Link;
import io.dunlin.sim.workload.Latency;
import io.dunlin.sim.workload.Publisher;
import io.dunlin.sim.workload.Subscriber;
import io.dunlin.sim.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A radio that is far slower than the interface in front of it, and the cap that allows for it. */
class SlowRadioTest {
  @Test
  void theCapCoversDataRepairAndControlToAllNeighboursTogether() {
    Seeded.run(
        3,
        (sim, load) -> {
          long cap = List.of(1_000_000L, 64_000L, 250_000L).get((int) (sim.seed() % 3));
          sim.defaults().rate(cap);
          List<SimNode> nodes = sim.nodes(4);
          sim.lan(nodes).loss(0.1);
          long[] bitsBySecond = meter(sim, nodes.get(0), 40);
          List<Subscriber> subscribers = new ArrayList<>();
          for (int i = 1; i < 4; i++) {
            load.subscribe(nodes.get(i), "all");
            subscribers.add(load.subscribe(nodes.get(i), "only/" + i));
            load.publisher(nodes.get(0), "only/" + i).size(5000).count(cap / 1000).flatOut();
          }
          load.publisher(nodes.get(0), "all").size(5000).count(cap / 1000).flatOut();
          sim.runFor(seconds(39));

          long lastThirty = 0;
          for (int second = 0; second < 39; second++) {
            // Handshakes and the like may borrow up to a second from the data after them.
            assertThat(bitsBySecond[second])
                .isLessThan((second < 5 ? 2 : 1) * cap + cap / 50 + 8 * 1500);
            lastThirty += second < 9 ? 0 : bitsBySecond[second];
          }
          assertThat(lastThirty / 30.0 / cap).isBetween(0.85, 1.01);
          long fairShare = cap / 8 * 39 / 5000 / 4;
          subscribers.forEach(it -> assertThat(it.delivered()).isGreaterThan(fairShare / 4));
          assertThat(nodes.get(0).engine().links())
              .allMatch(link -> link.up() && link.scarce() && link.capBitsPerSecond() == cap);
        });
  }

  @Test
  void aCappedNodeNeverOverflowsARadioWithAShortQueue() {
    Seeded.run(
        2,
        (sim, load) -> {
          sim.defaults().rate(60_000);
          List<SimNode> nodes = sim.nodes(2);
          Link radio = sim.chain(nodes).get(0).rate(64_000).queueBytes(2000).delay(ms(30));
          load.subscribe(nodes.get(1), "t");
          load.publisher(nodes.get(0), "t").size(200_000).count(1).flatOut();
          load.awaitDelivery(seconds(38));
          assertThat(radio.traffic().queueDrops()).isZero();
        });
  }

  @Test
  void urgentMessagesOvertakeBulkAtEveryCappedHop() {
    Seeded.run(
        4,
        (sim, load) -> {
          List<SimNode> nodes = new ArrayList<>();
          for (long cap : new long[] {1_000_000, 500_000, 250_000, 250_000}) {
            nodes.add(sim.node("n" + nodes.size(), settings -> settings.rate(cap)));
          }
          sim.chain(nodes).forEach(hop -> hop.loss(sim.seed() % 2 * 0.1));
          Subscriber bulk = load.subscribe(nodes.get(3), "bulk");
          load.publisher(nodes.get(0), "bulk").size(10_000).count(200).flatOut();
          Latency urgent = urgentLatency(sim, load, nodes.get(0), nodes.get(3));
          assertThat(urgent.p50()).isLessThan(ms(sim.seed() % 2 == 0 ? 100 : 200));
          assertThat(bulk.delivered()).isGreaterThan(30);
        });
  }

  @Test
  void urgentMessagesOvertakeBulkForOtherNeighboursUnderTheSameCap() {
    Seeded.run(
        2,
        (sim, load) -> {
          sim.defaults().rate(250_000);
          List<SimNode> nodes = sim.nodes(4);
          sim.lan(nodes);
          for (int i = 2; i < 4; i++) {
            load.subscribe(nodes.get(i), "bulk/" + i);
            load.publisher(nodes.get(0), "bulk/" + i).size(10_000).count(200).flatOut();
          }
          Latency urgent = urgentLatency(sim, load, nodes.get(0), nodes.get(1));
          // One datagram takes 48 ms.
          assertThat(Duration.ofNanos(urgent.p90Nanos())).isLessThan(ms(60));
        });
  }

  private static Latency urgentLatency(Simulation sim, Workload load, SimNode from, SimNode to) {
    Subscriber urgent = load.subscribe(to, "stop");
    from.run(engine -> engine.publish("stop", 9, from.nowNanos())); // So that it is known in time.
    Publisher commands = load.publisher(from, "stop").priority(9).size(32).count(100);
    sim.at(seconds(6), () -> commands.every(ms(170)));
    sim.runFor(seconds(28));
    assertThat(urgent.delivered()).isEqualTo(100);
    return urgent.report().latency();
  }

  private static long[] meter(Simulation sim, SimNode node, int seconds) {
    long[] bits = new long[seconds];
    node.tapSent(
        datagram -> {
          bits[(int) sim.now().toSeconds()] +=
              8L * (datagram.bytes().length + Address.HEADER_BYTES);
          return true;
        });
    return bits;
  }
}
