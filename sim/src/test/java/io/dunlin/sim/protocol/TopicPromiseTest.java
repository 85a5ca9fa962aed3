package io.dunlin.sim.protocol;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.base.Counter;
import io.dunlin.core.stream.Gap;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.wired.Link;
import io.dunlin.sim.workload.DeliveryReport;
import io.dunlin.sim.workload.Publisher;
import io.dunlin.sim.workload.Subscriber;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each message published since subscribing arrives once and in order, or is reported missing. */
class TopicPromiseTest {
  @Test
  void theFirstMessageOfAPublisherThatHasJustStartedArrives() {
    Seeded.run(
        10,
        (sim, load) -> {
          List<SimNode> nodes = new ArrayList<>(sim.nodes(3));
          SimNode late = sim.stoppedNode("late");
          nodes.add(late);
          sim.chain(nodes).forEach(hop -> hop.loss(0.2));
          Subscriber subscriber = load.subscribe(nodes.get(0), "t");
          sim.runFor(seconds(2));
          load.publisher(late.start(), "t").count(1).flatOut();
          load.awaitDelivery(seconds(3));
          assertThat(subscriber.delivered()).isEqualTo(1);
        });
  }

  @Test
  void aPublisherThatStartsFlatOutDropsNothingBeforeItIsDiscovered() {
    Seeded.run(
        2,
        (sim, load) -> {
          sim.defaults().retentionBytes(1 << 20);
          List<SimNode> nodes = sim.nodes(3);
          sim.chain(nodes).forEach(hop -> hop.delay(ms(30)));
          load.subscribe(nodes.get(2), "t");
          load.publisher(nodes.get(0), "t").size(1000).count(5000).flatOut();
          assertThat(load.awaitDelivery(seconds(30)).delivered()).isEqualTo(5000);
        });
  }

  @Test
  void discoveryWaitsLongerForANeighbourThatIsSlowToAnswer() {
    Seeded.run(
        3,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          Link first = sim.chain(nodes).get(0).cut();
          load.subscribe(nodes.get(2), "t");
          Publisher publisher =
              load.publisher(nodes.get(0), "t").count(1).afterDiscovery().flatOut();
          sim.at(ms(600), () -> first.delay(ms(120)).heal());
          sim.await("discovery", () -> publisher.published() == 1, seconds(4));
          assertThat(sim.now()).isGreaterThan(seconds(2));
          assertThat(publisher.publication().subscribers()).isEqualTo(1);
        });
  }

  @Test
  void aLateSubscriberGetsNothingOlderThanItsDistance() {
    Seeded.run(
        5,
        (sim, load) -> {
          load.earlyTolerance(ms(10));
          SimNode publisher =
              sim.node("publisher", it -> it.drift(sim.seed() % 2 == 0 ? 0.009 : -0.009));
          SimNode reader = sim.node("reader");
          sim.chain(List.of(publisher, sim.node("relay"), reader));
          load.publisher(publisher, "t").count(8000).every(ms(1));
          sim.runFor(ms(5500));
          Subscriber subscriber = load.subscribe(reader, "t");
          load.awaitDelivery(seconds(10));
          assertThat(subscriber.delivered()).isBetween(2400L, 2600L);
        });
  }

  @Test
  void patternsMatchTopicsThatAppearLater() {
    Seeded.run(
        3,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          sim.chain(nodes);
          Subscriber all = load.subscribe(nodes.get(2), "rover/#");
          Subscriber poses = load.subscribe(nodes.get(2), "+/+/pose");
          Subscriber none = load.subscribe(nodes.get(1), "drone/#");
          for (String topic : List.of("rover/1/pose", "rover/1/log", "boat/2/pose")) {
            load.publisher(nodes.get(0), topic).count(10).every(ms(10));
            sim.runFor(seconds(4));
          }
          load.awaitDelivery(seconds(5));
          assertThat(List.of(all.delivered(), poses.delivered(), none.delivered()))
              .containsExactly(20L, 20L, 0L);
        });
  }

  @Test
  void anOutageShorterThanRetentionLosesNothing() {
    Seeded.run(
        3,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          Link hop = sim.chain(nodes).get((int) sim.seed() % 2);
          load.subscribe(nodes.get(2), "t");
          load.publisher(nodes.get(0), "t").count(300).every(ms(100));
          sim.at(seconds(3), hop::cut);
          sim.at(seconds(55), hop::heal);
          assertThat(load.awaitDelivery(seconds(62)).delivered()).isEqualTo(300);
        });
  }

  @Test
  void aLongerOutageIsReportedAsOneExactGap() {
    Seeded.run(
        3,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          Link hop = sim.chain(nodes).get(0);
          Subscriber subscriber = load.subscribe(nodes.get(2), "t");
          Publisher publisher = load.publisher(nodes.get(0), "t").count(1500).every(ms(100));
          sim.at(ms(3050), hop::cut);
          sim.at(seconds(120), hop::heal);
          DeliveryReport report = load.awaitSettled(seconds(160));
          assertThat(subscriber.gaps()).hasSize(1);
          assertThat(subscriber.gaps().get(0).first()).isBetween(30L, 31L);
          assertThat(report.missed())
              .isBetween(450L, 600L)
              .isEqualTo(nodes.get(2).count(Counter.MESSAGES_MISSED));
          assertThat(publisher.publication().abandoned()).isEqualTo(1);
        });
  }

  @Test
  void bytesThatDiedWithTheirPublisherAreReportedMissing() {
    Seeded.run(
        2,
        (sim, load) -> {
          sim.defaults().retention(seconds(5));
          List<SimNode> nodes = sim.nodes(2);
          sim.chain(nodes).get(0).rate(1_000_000);
          Subscriber subscriber = load.subscribe(nodes.get(1), "t");
          load.publisher(nodes.get(0), "t").size(1 << 20).count(1).flatOut();
          sim.runFor(seconds(2));
          nodes.get(0).crash();
          sim.runFor(seconds(15));
          assertThat(subscriber.gaps()).extracting(Gap::first).containsExactly(0L);
        });
  }

  @Test
  void aRestartedPublisherIsNotTakenForADuplicate() {
    Seeded.run(
        3,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          sim.chain(nodes);
          Subscriber subscriber = load.subscribe(nodes.get(2), "t");
          for (int life = 0; life < 3; life++) {
            load.publisher(nodes.get(0), "t").count(20).every(ms(5));
            load.awaitDelivery(seconds(2));
            nodes.get(0).restart();
          }
          assertThat(subscriber.delivered()).isEqualTo(60);
        });
  }

  @Test
  void largeMessagesCrossSmallAndUnequalDatagramsWhileSmallOnesKeepMoving() {
    Seeded.run(
        1,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          sim.link(nodes.get(0), nodes.get(1), 8000).loss(0.1);
          Link narrow = sim.link(nodes.get(1), nodes.get(2), 512).loss(0.1).rate(20_000_000);
          load.subscribe(nodes.get(2), "file");
          Subscriber small = load.subscribe(nodes.get(2), "pose");
          load.publisher(nodes.get(0), "file").size(10 << 20).count(1).flatOut();
          sim.runFor(seconds(1));
          load.publisher(nodes.get(0), "pose").count(200).every(ms(20));
          load.awaitDelivery(seconds(20));
          assertThat(small.report().latency().p99()).isLessThan(ms(100));
          assertThat(narrow.from(nodes.get(1)).traffic().bytes()).isLessThan((10 << 20) * 3L / 2);
        });
  }

  @Test
  void thousandsOfTopicsShareOneRoute() {
    Seeded.run(
        1,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          sim.chain(nodes).forEach(hop -> hop.loss(0.05));
          load.subscribe(nodes.get(2), "t/#");
          for (int topic = 0; topic < 2000; topic++) {
            load.publisher(nodes.get(0), "t/" + topic).count(2).every(seconds(1));
          }
          sim.runFor(seconds(3));
          assertThat(load.awaitDelivery(seconds(1)).delivered()).isEqualTo(4000);
          assertThat(nodes.get(0).count(Counter.QUERIES_SENT)).isLessThan(15);
        });
  }

  @Test
  void expiredMessagesAreCountedAndNotDelivered() {
    Seeded.run(
        2,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          Link hop = sim.chain(nodes).get(1);
          load.subscribe(nodes.get(2), "t");
          sim.runFor(seconds(1));
          hop.cut();
          load.publisher(nodes.get(0), "t").ttl(seconds(2)).count(10).every(ms(10));
          sim.at(seconds(6), hop::heal);
          sim.runFor(seconds(12));
          assertThat(nodes.get(2).count(Counter.MESSAGES_EXPIRED)).isEqualTo(10);
          assertThat(nodes.get(2).count(Counter.MESSAGES_DELIVERED)).isZero();
        });
  }

  @Test
  void aPublisherLearnsWhenEveryoneHasEverything() {
    Seeded.run(
        10,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(4);
          sim.chain(nodes).forEach(hop -> hop.loss(0.2));
          load.subscribe(nodes.get(1), "t");
          Subscriber slow = load.subscribe(nodes.get(3), "t").stall();
          Publisher publisher = load.publisher(nodes.get(0), "t").count(100).flatOut();
          sim.runFor(seconds(2));
          nodes
              .get(0)
              .run(engine -> publisher.publication().requestConfirmation(nodes.get(0).nowNanos()));
          sim.await("receipt", () -> publisher.publication().received() == 100, seconds(1));
          assertThat(publisher.publication().subscribers()).isEqualTo(2);
          assertThat(publisher.publication().acknowledged()).isZero();
          slow.resume();
          sim.await(
              "acknowledgement", () -> publisher.publication().acknowledged() == 100, seconds(1));
          nodes.get(3).leave();
          sim.await("one to leave", () -> publisher.publication().subscribers() == 1, seconds(1));
          assertThat(publisher.publication().abandoned()).isZero();
        });
  }

  @Test
  void aSubscriberThatReadsEverythingAndLeavesAtOnceHasNotLeftEarly() {
    Seeded.run(
        30,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(4);
          sim.chain(nodes).forEach(hop -> hop.loss(0.3));
          Subscriber subscriber = load.subscribe(nodes.get(3), "t");
          Publisher publisher = load.publisher(nodes.get(0), "t").count(50).every(ms(20));
          sim.await(
              "delivery",
              () -> subscriber.delivered() == 50 && subscriber.unacknowledged() == 0,
              seconds(10));
          sim.runFor(ms(1));
          nodes.get(3).leave();
          sim.await("its end", () -> publisher.publication().subscribers() == 0, seconds(3));
          assertThat(publisher.publication().leftEarly()).isZero();
        });
  }

  @Test
  void aTopicWithOnlyLocalReadersPutsNoDataOnTheAir() {
    Seeded.run(
        1,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          sim.lan(nodes);
          load.subscribe(nodes.get(0), "t");
          load.subscribe(nodes.get(1), "other");
          load.publisher(nodes.get(0), "t").count(5000).every(ms(1));
          assertThat(load.awaitDelivery(seconds(6)).delivered()).isEqualTo(5000);
          assertThat(sim.count(Counter.STREAM_BYTES_SENT)).isZero();
        });
  }
}
