package io.dunlin.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.core.base.Counter;
import io.dunlin.core.wire.NodeId;
import io.dunlin.sim.wired.Link;
import io.dunlin.sim.workload.Subscriber;
import io.dunlin.sim.workload.Workload;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The driver's side of a node's life, with real engines on a clean link. */
class SimNodeTest {
  private static final Duration LIMIT = ofSeconds(30);

  private final Simulation sim = new Simulation(1);
  private final SimNode a = sim.node("a");
  private final SimNode b = sim.node("b");
  private final Link link = sim.link(a, b);
  private final Workload load = new Workload(sim);

  @Test
  void aFlatOutPublisherIsCheckedAndItsBytesAreCounted() {
    load.subscribe(b, "t");
    load.publisher(a, "t").size(1000).count(5000).flatOut();
    assertThat(load.awaitDelivery(LIMIT).delivered()).isEqualTo(5000);
    assertThat(link.from(a).traffic().bytes())
        .isEqualTo(a.count(Counter.BYTES_SENT))
        .isGreaterThan(5_000_000);
  }

  @Test
  void anUndeliveredMessageFailsTheWaitAndNamesWhoIsBehind() {
    link.cut();
    load.subscribe(b, "t");
    load.publisher(a, "t").count(3).every(ofMillis(1));
    assertThatThrownBy(() -> load.awaitDelivery(LIMIT))
        .hasMessageContainingAll("seed 1", "b is at 0 of 3");
  }

  @Test
  void aMessageThatTheWorkloadDidNotPublishFailsTheRun() {
    load.subscribe(b, "t");
    a.run(
        engine -> engine.publish("t", 4, a.nowNanos()).append(new byte[1], 0, 1, 0, a.nowNanos()));
    assertThatThrownBy(() -> sim.runFor(LIMIT))
        .isInstanceOf(SimulationFailure.class)
        .hasMessageContaining("b, reading t");
  }

  @Test
  void aRestartedNodeHasANewIdAndClockAndFindsItsPeerAgain() {
    sim.runFor(ofSeconds(3));
    NodeId before = b.engine().id();
    b.crash();
    long sent = link.from(b).traffic().datagrams();
    sim.runFor(ofSeconds(3));
    assertThat(link.from(b).traffic().datagrams()).isEqualTo(sent);
    b.start();
    assertThat(b.engine().id()).isNotEqualTo(before);
    assertThat(b.nowNanos()).isZero();
    load.subscribe(b, "t");
    load.publisher(a, "t").count(10).every(ofMillis(100));
    assertThat(load.awaitDelivery(LIMIT).delivered()).isEqualTo(10);
  }

  @Test
  void aPausedNodeIsSilentAndThenCatchesUp() {
    Subscriber subscriber = load.subscribe(b, "t");
    sim.runFor(ofSeconds(3));
    b.pause();
    long sent = link.from(b).traffic().datagrams();
    load.publisher(a, "t").count(10).every(ofMillis(100));
    sim.runFor(ofSeconds(2));
    assertThat(link.from(b).traffic().datagrams()).isEqualTo(sent);
    assertThat(subscriber.delivered()).isZero();
    b.resume();
    assertThat(load.awaitDelivery(LIMIT).latency().max()).isGreaterThanOrEqualTo(ofSeconds(2));
  }

  @Test
  void aSubscriberAcknowledgesAtItsPaceAndNotWhileStalled() {
    Subscriber subscriber = load.subscribe(b, "t").pace(ofMillis(100)).stall();
    load.publisher(a, "t").count(10).flatOut();
    load.awaitDelivery(LIMIT);
    sim.runFor(ofSeconds(1));
    assertThat(subscriber.unacknowledged()).isEqualTo(10);
    subscriber.resume();
    sim.runFor(ofMillis(450));
    assertThat(subscriber.unacknowledged()).isEqualTo(6);
  }

  @Test
  void aNodeThatLeavesGoesDownAndIsOwedNothing() {
    load.subscribe(b, "t");
    load.publisher(a, "t").every(ofMillis(100));
    sim.runFor(ofSeconds(3));
    b.leave();
    sim.await("b to leave", () -> !b.isUp(), ofSeconds(4));
    sim.runFor(ofSeconds(1));
    assertThat(load.report().pending()).isZero();
  }

  @Test
  void tapsDropAndInjectedBytesReachTheEngine() {
    a.tapSent(
        datagram -> {
          b.inject(datagram.from(), datagram.bytes());
          return false;
        });
    load.subscribe(b, "t");
    load.publisher(a, "t").count(10).flatOut();
    assertThat(load.awaitDelivery(LIMIT).delivered()).isEqualTo(10);
    assertThat(link.from(a).traffic().datagrams()).isZero();
  }
}
