package io.dunlin.sim.swarm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.wired.Link;
import io.dunlin.sim.workload.Publisher;
import io.dunlin.sim.workload.Subscriber;
import io.dunlin.sim.workload.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whatever comes and goes leaves nothing behind, and many of a thing do not slow the rest. */
class ChurnTest {
  private static final int MANY = 200;

  private final Simulation sim = new Simulation(Long.getLong("seed", 1));
  private final Workload load = new Workload(sim);
  private final List<SimNode> nodes = sim.nodes(3);
  private final List<Link> hops = sim.chain(nodes);
  private final SimNode first = nodes.get(0);
  private final SimNode last = nodes.get(2);

  @Test
  void endedTopicsAreForgottenBesideOneThatGoesOn() {
    load.subscribe(last, "#");
    load.publisher(first, "steady").every(ofSeconds(1));
    publishManyAndClose();
    sim.runFor(ofSeconds(250));
    assertNothingKeptForEach();
  }

  @Test
  void topicsThatEndDuringAnOutageAreForgottenAfterIt() {
    load.subscribe(last, "#");
    load.publisher(first, "steady").every(ofSeconds(1));
    publishManyAndClose();
    sim.at(ofSeconds(50), hops.get(1)::cut);
    sim.at(ofSeconds(80), hops.get(1)::heal);
    sim.runFor(ofSeconds(280));
    assertNothingKeptForEach();
  }

  @Test
  void endedSubscriptionsAreForgotten() {
    hops.forEach(hop -> hop.loss(0.1));
    load.publisher(first, "t").every(ofMillis(100));
    for (int i = 0; i < MANY; i++) {
      Subscriber subscriber = load.subscribe(last, "t");
      sim.runFor(ofMillis(i));
      subscriber.close();
    }
    sim.runFor(ofSeconds(10));
    assertNothingKeptForEach();
  }

  @Test
  void shortLivedPublishersAreHeardAndThenForgotten() {
    load.subscribe(last, "t");
    for (int i = 0; i < MANY; i++) {
      load.publisher(first, "t").count(1).flatOut();
      load.awaitDelivery(ofSeconds(2));
      first.leave();
      sim.await("the exit", () -> !first.isUp(), ofSeconds(4));
      first.start();
    }
    sim.runFor(ofSeconds(200));
    assertNothingKeptForEach();
  }

  @Test
  void thousandsOfTopicsOpenedDuringAnOutageArriveSoonAfterIt() {
    load.subscribe(last, "#");
    load.publisher(first, "before").count(1).flatOut();
    sim.runFor(ofSeconds(1));
    hops.get(1).cut();
    sim.runFor(ofSeconds(5));
    for (int i = 0; i < 5000; i++) {
      load.publisher(first, "t/" + i).count(1).flatOut();
    }
    sim.runFor(ofSeconds(5));
    hops.get(1).heal();
    assertThat(load.awaitDelivery(ofSeconds(5)).delivered()).isEqualTo(5001);
  }

  @Test
  void theHistoryOfManyQuietTopicsDoesNotThrottleABusyOne() {
    last.settings().retentionBytes(4 << 20);
    last.restart();
    hops.get(1).delay(ofMillis(20));
    load.subscribe(last, "#");
    for (int i = 0; i < 500; i++) {
      load.publisher(first, "quiet/" + i).size(8000).count(1).flatOut();
    }
    load.awaitDelivery(ofSeconds(30));
    load.publisher(first, "busy").size(10_000).count(500).flatOut();
    assertThat(load.awaitDelivery(ofSeconds(4)).delivered()).isEqualTo(1000);
  }

  private void publishManyAndClose() {
    for (int i = 0; i < MANY; i++) {
      Publisher publisher = load.publisher(first, "t/" + i).count(1).flatOut();
      first.run(engine -> publisher.publication().close());
    }
  }

  private void assertNothingKeptForEach() {
    for (SimNode node : nodes) {
      assertThat(Census.of(node.engine()).entrySet())
          .as("objects kept by %s", node)
          .filteredOn(kind -> kind.getValue() >= MANY * 3 / 4)
          .isEmpty();
    }
  }
}
