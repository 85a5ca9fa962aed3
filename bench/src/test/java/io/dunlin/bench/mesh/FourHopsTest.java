package io.dunlin.bench.mesh;

import static io.dunlin.bench.mesh.Launcher.LIMIT;
import static io.dunlin.bench.mesh.Launcher.assertDelivered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dunlin.bench.mesh.Topology.Kind;
import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.NeedsNamespaces;
import io.dunlin.bench.testbed.Program;
import io.dunlin.bench.testbed.Testbed;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** 10,000 lines over four hops, each of which loses 20% of the packets in each direction. */
@NeedsNamespaces
class FourHopsTest {
  private static final List<String> LINES = Feed.lines(10_000, 100);
  private static final Duration FEED_TIME = Duration.ofSeconds(3);
  private static final List<String> CHAIN = List.of("pub", "first", "left", "last", "sub");
  private static final List<String> DETOUR = List.of("first", "right", "last");

  private final Map<Host, Program> programs = new HashMap<>();
  private Testbed testbed;
  private Topology topology;
  private Launcher launcher;
  private Program pub;
  private Program sub;

  @BeforeEach
  void keep(Testbed given) {
    testbed = given;
  }

  @ParameterizedTest
  @EnumSource
  void everyLineArrivesInOrder(Kind kind) {
    startMesh(kind, List.of(CHAIN));

    Feed.flatOut(pub, LINES);

    assertDelivered(LINES, pub, List.of(sub));
    for (String relay : CHAIN.subList(1, 4)) {
      assertThat(topology.host(relay).sentBytes()).as(relay).isGreaterThan(Feed.bytes(LINES));
    }
  }

  @ParameterizedTest
  @EnumSource
  void takesTheOtherRouteWhenTheOneInUseBreaks(Kind kind) {
    startMesh(kind, List.of(CHAIN, DETOUR));
    survivesLosingTheRelayInUse(topology::isolate);
  }

  @ParameterizedTest
  @EnumSource
  void takesTheOtherRouteWhenTheRelayInUseIsKilled(Kind kind) {
    startMesh(kind, List.of(CHAIN, DETOUR));
    survivesLosingTheRelayInUse(this::kill);
  }

  @ParameterizedTest
  @EnumSource
  void resumesWhenTheOnlyRelayIsKilledAndRestarted(Kind kind) {
    startMesh(kind, List.of(CHAIN));
    Host relay = topology.host("left");
    Feed feed = Feed.spread(pub, LINES, FEED_TIME);
    sub.out().awaitCount(2000, LIMIT);

    kill(relay);
    assertMidStream();
    feed.release();
    await("the outage to hold the stream up")
        .during(FEED_TIME)
        .atMost(LIMIT)
        .until(() -> sub.out().count() <= Feed.heldFrom(LINES) && pub.isAlive());
    start(relay);

    assertDelivered(LINES, pub, List.of(sub));
  }

  private void survivesLosingTheRelayInUse(Consumer<Host> fault) {
    Host left = topology.host("left");
    Host right = topology.host("right");
    Feed feed = Feed.spread(pub, LINES, FEED_TIME);
    sub.out().awaitCount(1000, LIMIT);
    long earlyLead = left.sentBytes() - right.sentBytes();
    sub.out().awaitCount(2000, LIMIT);
    long lead = left.sentBytes() - right.sentBytes();
    // The route may have changed, so the latest traffic decides if there was enough of it.
    long latestLead = lead - earlyLead;
    boolean leftInUse = (Math.abs(latestLead) > Feed.bytes(LINES) / 100 ? latestLead : lead) > 0;
    Host inUse = leftInUse ? left : right;
    Host other = leftInUse ? right : left;

    fault.accept(inUse);
    long faultNanos = System.nanoTime();
    int linesAtFault = assertMidStream();
    long otherBytesAtFault = other.sentBytes();
    feed.release();

    assertDelivered(LINES, pub, List.of(sub));
    System.out.printf(
        "Lost the relay in use at line %d; both commands had ended %.1f s later%n",
        linesAtFault, (System.nanoTime() - faultNanos) / 1e9);
    assertThat(other.sentBytes() - otherBytesAtFault)
        .as("bytes over the other route")
        .isGreaterThan(Feed.bytes(LINES.subList(Feed.heldFrom(LINES), LINES.size())));
  }

  private int assertMidStream() {
    int lines = sub.out().count();
    assertThat(lines).as("lines at the fault").isBetween(2000, Feed.heldFrom(LINES));
    return lines;
  }

  private void kill(Host relay) {
    assertThat(programs.get(relay).kill()).isEqualTo(128 + 9);
  }

  private void startMesh(Kind kind, List<List<String>> paths) {
    topology = new Topology(testbed, kind, 0.2, paths);
    launcher = new Launcher(testbed, topology.host("pub"));
    topology.hosts().forEach(this::start);
    programs.values().forEach(Launcher::ready);
    pub = programs.get(topology.host("pub"));
    sub = programs.get(topology.host("sub"));
  }

  private void start(Host host) {
    String command =
        switch (host.name()) {
          case "pub" -> "pub t --wait-for 1";
          case "sub" -> "sub t --count " + LINES.size();
          default -> "node";
        };
    programs.put(host, launcher.start(host, command + topology.interfaces(host)));
  }
}
