package io.dunlin.bench.mesh;

import static io.dunlin.bench.mesh.Launcher.LIMIT;
import static io.dunlin.bench.mesh.Launcher.assertDelivered;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Medium;
import io.dunlin.bench.testbed.NeedsNamespaces;
import io.dunlin.bench.testbed.Program;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.Wiring;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One publisher and three subscribers on a switch. */
@NeedsNamespaces
class LanTest {
  private static final List<String> LINES = Feed.lines(5000, 1000);

  private List<Host> hosts;
  private Medium lan;
  private Program pub;
  private List<Program> subs;

  @BeforeEach
  void startAll(Testbed testbed) {
    hosts = Stream.of("pub", "sub1", "sub2", "sub3").map(testbed::host).toList();
    lan = testbed.lan(Wiring.IPV4, hosts);
    Launcher launcher = new Launcher(testbed, hosts.get(0));
    String on = " --interface " + lan.interfaceName();
    subs =
        hosts.stream()
            .skip(1)
            .map(host -> launcher.start(host, "sub t --count " + LINES.size() + on))
            .toList();
    pub = launcher.start(hosts.get(0), "pub t --wait-for 3" + on);
  }

  @Test
  void oneBroadcastServesAllThree() {
    Feed.flatOut(pub, LINES);

    assertDelivered(LINES, pub, subs);
    double copies = hosts.stream().mapToLong(Host::sentBytes).sum() / (double) Feed.bytes(LINES);
    System.out.printf("All hosts together sent %.2f copies of the lines%n", copies);
    // Unicast needs three copies. A broadcast may add as much again in parity.
    assertThat(copies).isBetween(1.0, 2.5);
  }

  @Test
  void deliveryCarriesOnWhenMulticastIsBlockedAfterDiscovery() {
    // Slowly, so that the block outlasts whatever was learned by multicast.
    Feed feed = Feed.spread(pub, LINES, Duration.ofSeconds(6));
    subs.forEach(sub -> sub.out().awaitCount(500, LIMIT));

    lan.blockMulticast(true);
    feed.release();

    assertDelivered(LINES, pub, subs);
  }
}
