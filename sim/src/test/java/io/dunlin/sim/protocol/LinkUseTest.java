package io.dunlin.sim.protocol;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.dunlin.core.base.Counter;
import io.dunlin.core.link.LinkStatus;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.wired.Link;
import io.dunlin.sim.wired.Traffic;
import io.dunlin.sim.workload.DeliveryReport;
import io.dunlin.sim.workload.Publisher;
import io.dunlin.sim.workload.Subscriber;
import io.dunlin.sim.workload.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How much of a link is used, and by which kind of datagram. */
class LinkUseTest {
  @Test
  void aCappedLossyLinkIsFilledButNotFlooded() {
    Seeded.run(
        4,
        (sim, load) -> {
          long bitsPerSecond = sim.seed() % 2 == 0 ? 2_000_000 : 20_000_000;
          long queueBytes = sim.seed() % 4 < 2 ? 1 << 20 : bitsPerSecond / 8 / 40;
          List<SimNode> nodes = sim.nodes(2);
          Link link =
              sim.chain(nodes)
                  .get(0)
                  .loss(0.1)
                  .delay(ms(20))
                  .rate(bitsPerSecond)
                  .queueBytes(queueBytes);
          Subscriber subscriber = load.subscribe(nodes.get(1), "t");
          load.publisher(nodes.get(0), "t").size(1024).afterDiscovery().flatOut();
          sim.runFor(seconds(22));
          double share = subscriber.delivered() * 1024 * 8 / 20.0 / (bitsPerSecond * 0.9);
          Traffic traffic = link.from(nodes.get(0)).traffic();
          assertThat(share).isGreaterThan(queueBytes == 1 << 20 ? 0.8 : 0.7);
          assertThat(traffic.queueDrops()).isLessThan(traffic.datagrams() / 8);
          assertThat(nodes.get(0).engine().links().get(0).roundTripNanos())
              .isLessThan(ms(130).toNanos());
        });
  }

  @Test
  void urgentMessagesOvertakeBulkAtASlowRelay() {
    Seeded.run(
        2,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          sim.chain(nodes).get(1).rate(500_000);
          load.subscribe(nodes.get(2), "bulk/#");
          Subscriber urgent = load.subscribe(nodes.get(2), "stop");
          for (int i = 0; i < 20; i++) {
            load.publisher(nodes.get(0), "bulk/" + i).size(100_000).count(1).flatOut();
          }
          Publisher commands = load.publisher(nodes.get(0), "stop").priority(9).count(100);
          sim.at(seconds(3), () -> commands.every(ms(100)));
          sim.runFor(seconds(14));
          assertThat(urgent.delivered()).isEqualTo(100);
          assertThat(urgent.report().latency().p50()).isLessThan(ms(150));
        });
  }

  @Test
  void aTwentyKilobitLinkStillWorks() {
    Seeded.run(
        3,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(2);
          sim.chain(nodes).get(0).rate(20_000).loss(0.05).delay(ms(50));
          load.subscribe(nodes.get(1), "t");
          load.publisher(nodes.get(0), "t").size(200).count(500).flatOut();
          assertThat(load.awaitDelivery(seconds(65)).delivered()).isEqualTo(500);
        });
  }

  @Test
  void onASlowLinkAShortMessageIsNotMendedAtALongOnesPrice() {
    Seeded.run(
        3,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(2);
          Link link = sim.chain(nodes).get(0).rate(64_000).loss(0.15).delay(ms(10));
          load.subscribe(nodes.get(1), "#");
          load.publisher(nodes.get(0), "short").size(40).count(1200).every(ms(100));
          load.publisher(nodes.get(0), "long").size(1000).count(40).every(seconds(3));
          assertThat(load.awaitDelivery(seconds(135)).delivered()).isEqualTo(1240);
          assertThat(link.from(nodes.get(0)).traffic().bytes()).isLessThan(200_000);
        });
  }

  @Test
  void oneBroadcastServesEverySubscriberOnALan() {
    Seeded.run(
        2,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(12);
          sim.lan(nodes);
          publishToAll(sim, load, nodes);
          assertThat(nodes.get(0).count(Counter.STREAM_BYTES_SENT)).isLessThan(1_200_000);
        });
  }

  @Test
  void aNodeThatBroadcastsNeverReachIsServedByUnicast() {
    Seeded.run(
        3,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(4);
          sim.lan(nodes).to(nodes.get(3)).broadcastLoss(1);
          publishToAll(sim, load, nodes);
          assertThat(nodes.get(0).count(Counter.STREAM_BYTES_SENT))
              .isBetween(2_000_000L, 2_300_000L);
        });
  }

  @Test
  void deliveryCarriesOnWhenBroadcastStopsWorking() {
    Seeded.run(
        3,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(4);
          Link lan = sim.lan(nodes);
          sim.at(seconds(6), () -> lan.broadcastLoss(1));
          assertThat(publishToAll(sim, load, nodes).latency().max()).isLessThan(seconds(2));
          sim.runFor(seconds(30));
          assertThat(sim.count(Counter.LINKS_LOST)).isZero();
        });
  }

  @Test
  void eachDirectionIsMeasuredApart() {
    Seeded.run(
        3,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(2);
          sim.chain(nodes).get(0).from(nodes.get(0)).loss(0.3);
          publishToAll(sim, load, nodes);
          LinkStatus link = nodes.get(0).engine().links().get(0);
          assertThat(link.outboundLoss()).isCloseTo(0.3, within(0.1));
          assertThat(link.inboundLoss()).isLessThan(0.01);
        });
  }

  @Test
  void anIdleNodeSendsLittle() {
    Seeded.run(
        1,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(6);
          sim.lan(nodes);
          sim.runFor(seconds(10));
          long before = nodes.get(0).count(Counter.BYTES_SENT);
          sim.runFor(seconds(60));
          assertThat((nodes.get(0).count(Counter.BYTES_SENT) - before) / 60).isLessThan(120);
        });
  }

  /** The first node sends a megabyte, over ten seconds, to all the others. */
  private static DeliveryReport publishToAll(Simulation sim, Workload load, List<SimNode> nodes) {
    nodes.stream().skip(1).forEach(node -> load.subscribe(node, "t"));
    sim.runFor(seconds(2));
    load.publisher(nodes.get(0), "t").size(1000).count(1000).every(ms(10));
    return load.awaitDelivery(seconds(15));
  }
}
