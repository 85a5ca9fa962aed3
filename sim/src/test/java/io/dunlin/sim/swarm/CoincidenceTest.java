package io.dunlin.sim.swarm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.stream.Gap;
import io.dunlin.core.stream.Publication;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.wired.Link;
import io.dunlin.sim.workload.Publisher;
import io.dunlin.sim.workload.Subscriber;
import io.dunlin.sim.workload.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Narrow coincidences that once stopped a stream, or hid a loss. */
class CoincidenceTest {
  private final Simulation sim = new Simulation(Long.getLong("seed", 1));
  private final Workload load = new Workload(sim);

  @Test
  void aLaggardOnALanIsSentWhatItOverheardAndDropped() {
    sim.defaults().retentionBytes(256 << 10);
    SimNode origin = sim.node("origin", it -> it.retentionBytes(64 << 20));
    List<SimNode> readers = sim.nodes(3);
    sim.lan(origin, readers.get(0), readers.get(1), readers.get(2));
    readers.forEach(node -> load.subscribe(node, "t"));
    sim.runFor(ofSeconds(2));
    Dice dice = new Dice(sim.forkRandom());
    for (int i = 0; i < 20; i++) {
      load.publisher(origin, "t").size(1024).count(400).flatOut();
      sim.runFor(dice.millis(5, 20));
      SimNode laggard = dice.pick(readers);
      laggard.pause();
      sim.runFor(dice.millis(10, 40));
      laggard.resume();
      load.awaitDelivery(ofMillis(250));
    }
    assertThat(load.report().delivered()).isEqualTo(3 * 20 * 400);
  }

  @Test
  void bytesThatCameAndWereDroppedAreSentAgainAtOnce() {
    sim.defaults().retentionBytes(256 << 10);
    SimNode origin = sim.node("origin", it -> it.retentionBytes(64 << 20));
    SimNode reader = sim.node("reader");
    sim.link(origin, reader);
    load.subscribe(reader, "t/#");
    Subscriber subscriber = load.subscribe(reader, "#").stall();
    load.publisher(origin, "filler").size(1 << 20).count(1).flatOut();
    sim.runFor(ofSeconds(3));
    // Each fills a part of its window, until together they make the windows shrink.
    for (int i = 0; i < 16; i++) {
      load.publisher(origin, "t/" + i).size(1000).count(10).flatOut();
      sim.runFor(ofMillis(100));
    }
    subscriber.resume();
    assertThat(load.awaitDelivery(ofMillis(250)).delivered()).isEqualTo(321);
  }

  @Test
  void aStalledSubscriberBelowTheFloorHoldsUpNoOtherBehindItsRelay() {
    sim.defaults().retentionBytes(1 << 20);
    List<SimNode> nodes = sim.nodes(3);
    Link hop = sim.chain(nodes).get(1);
    load.subscribe(nodes.get(2), "t").stall();
    Subscriber healthy = load.subscribe(nodes.get(2), "t");
    load.publisher(nodes.get(0), "t").size(10_000).count(110).flatOut();
    sim.runFor(ofSeconds(1));
    hop.cut();
    load.publisher(nodes.get(0), "t").size(10_000).count(300).flatOut();
    sim.runFor(ofSeconds(10));
    hop.heal();
    sim.runFor(ofSeconds(5));
    assertThat(healthy.pending()).isZero();
  }

  @Test
  void aSlowSubscriberThatIsBusyWithOtherStreamsHasNotStalled() {
    sim.defaults().retentionBytes(1 << 20);
    List<SimNode> nodes = sim.nodes(4);
    sim.lan(nodes);
    load.subscribe(nodes.get(0), "#").pace(ofMillis(100));
    load.subscribe(nodes.get(3), "#");
    for (int i = 0; i < 3; i++) {
      load.publisher(nodes.get(i), "t").priority(i).size(10_000).count(300).flatOut();
    }
    assertThat(load.awaitDelivery(ofSeconds(100)).delivered()).isEqualTo(1800);
  }

  @Test
  void aPruneThatArrivesLateCancelsNoLaterWant() {
    List<SimNode> nodes = sim.nodes(2);
    Link hop = sim.chain(nodes).get(0);
    Subscriber subscriber = load.subscribe(nodes.get(1), "t");
    load.publisher(nodes.get(0), "t").count(1).flatOut();
    sim.runFor(ofSeconds(30));
    hop.loss(0.3).reorder(0.3, ofMillis(30));
    for (int i = 0; i < 100; i++) {
      subscriber.close();
      sim.runFor(ofMillis(1));
      subscriber = load.subscribe(nodes.get(1), "t");
      sim.runFor(ofSeconds(1));
      load.publisher(nodes.get(0), "t").count(1).flatOut();
      load.awaitDelivery(ofSeconds(2));
    }
    assertThat(load.report().delivered()).isEqualTo(101);
  }

  @Test
  void aTopicThatCameAndWentDuringALongOutageIsReportedMissing() {
    List<SimNode> nodes = sim.nodes(2);
    Link hop = sim.chain(nodes).get(0);
    Subscriber subscriber = load.subscribe(nodes.get(1), "#");
    load.publisher(nodes.get(0), "before").count(1).flatOut();
    sim.runFor(ofSeconds(5));
    hop.cut();
    Publisher publisher = load.publisher(nodes.get(0), "during").count(7).flatOut();
    nodes.get(0).run(engine -> publisher.publication().close());
    sim.runFor(ofSeconds(200));
    hop.heal();
    load.awaitSettled(ofSeconds(20));
    assertThat(subscriber.gaps()).extracting(Gap::count).containsExactly(7L);
  }

  @Test
  void aFullInboxIsStillToldOfAStreamThatItMissedWhole() {
    sim.defaults().retentionBytes(4 << 20);
    List<SimNode> nodes = sim.nodes(2);
    Link hop = sim.chain(nodes).get(0);
    Subscriber subscriber = load.subscribe(nodes.get(1), "#").stall();
    load.publisher(nodes.get(0), "filler").size(1 << 20).count(1).flatOut();
    sim.runFor(ofSeconds(5));
    hop.cut();
    Publisher publisher = load.publisher(nodes.get(0), "lost").count(7).flatOut();
    sim.runFor(ofSeconds(100));
    hop.heal();
    sim.runFor(ofSeconds(20));
    nodes.get(0).run(engine -> publisher.publication().close());
    sim.runFor(ofSeconds(5));
    subscriber.resume();
    load.awaitSettled(ofSeconds(5));
    assertThat(subscriber.gaps()).extracting(Gap::count).containsExactly(7L);
  }

  @Test
  void messagesKnownToBeOlderThanTheSubscriptionAreNoGap() {
    SimNode origin = sim.node("origin", it -> it.retention(ofSeconds(1)));
    SimNode reader = sim.node("reader");
    sim.link(origin, reader);
    sim.runFor(ofSeconds(1));
    // The query waits out the pause, so the reader's first idea of the origin's clock is early.
    reader.pause();
    load.publisher(origin, "t").count(1).flatOut();
    sim.runFor(ofSeconds(4));
    load.publisher(origin, "t").count(5).flatOut();
    sim.runFor(ofSeconds(3));
    reader.resume();
    Subscriber subscriber = load.subscribe(reader, "t");
    load.publisher(origin, "t").count(1).flatOut();
    load.awaitDelivery(ofSeconds(3));
    assertThat(subscriber.gaps()).isEmpty();
  }

  @Test
  void aStaleRouteToAPublisherThatHasLeftIsHarmless() {
    List<SimNode> nodes = sim.nodes(4);
    SimNode origin = nodes.get(0);
    SimNode reader = nodes.get(3);
    sim.link(origin, reader);
    List<Link> detour = sim.chain(nodes.subList(0, 3));
    load.publisher(origin, "t").count(1).flatOut();
    sim.runFor(ofSeconds(2));
    detour.get(0).cut();
    origin.leave();
    sim.runFor(ofSeconds(1));
    Subscriber subscriber = load.subscribe(reader, "t");
    sim.runFor(ofSeconds(6));
    sim.link(nodes.get(2), reader);
    load.publisher(nodes.get(2), "t").count(1).flatOut();
    sim.runFor(ofSeconds(3));
    assertThat(subscriber.delivered()).isEqualTo(1);
  }

  @Test
  void progressGrowsWithinAMessageAndStopsWithTheLink() {
    List<SimNode> nodes = sim.nodes(2);
    Link hop = sim.chain(nodes).get(0).rate(1_000_000);
    load.subscribe(nodes.get(1), "t");
    Publication log =
        load.publisher(nodes.get(0), "t").size(1 << 20).count(1).flatOut().publication();
    nodes.get(0).run(engine -> log.requestConfirmation(nodes.get(0).nowNanos()));
    for (int second = 0; second < 4; second++) {
      long before = log.progress();
      sim.runFor(ofSeconds(1));
      assertThat(log.progress()).isGreaterThan(before);
    }
    assertThat(log.received()).isZero();
    hop.cut();
    sim.runFor(ofSeconds(1));
    long atCut = log.progress();
    sim.runFor(ofSeconds(10));
    assertThat(log.progress()).isEqualTo(atCut);
  }

  @Test
  void aSubscriberThatLeavesWithoutEverythingIsCountedAtOnce() {
    List<SimNode> nodes = sim.nodes(3);
    sim.lan(nodes);
    load.subscribe(nodes.get(1), "t");
    load.subscribe(nodes.get(2), "t").stall();
    Publication log = load.publisher(nodes.get(0), "t").count(5).flatOut().publication();
    load.awaitDelivery(ofSeconds(2));
    sim.runFor(ofMillis(10));
    nodes.get(1).leave();
    nodes.get(2).leave();
    sim.await("both to leave", () -> log.subscribers() == 0, ofMillis(50));
    assertThat(log.leftEarly()).isEqualTo(1);
    load.publisher(nodes.get(0), "t").count(1).flatOut();
    assertThat(log.leftEarly()).isEqualTo(2);
    assertThat(log.abandoned()).isZero();
  }
}
