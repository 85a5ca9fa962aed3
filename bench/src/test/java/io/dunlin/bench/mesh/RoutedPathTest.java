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
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A rover that reaches its base through a router, which narrows or translates the path. */
@NeedsNamespaces
class RoutedPathTest {
  private static final List<String> LINES = Feed.lines(300, 3000);
  private static final String SUB = "sub t --count " + LINES.size();
  private static final String PUB = "pub t --wait-for 1";

  private Host rover;
  private Host router;
  private Host base;
  private Medium inner;
  private Medium outer;
  private Launcher launcher;
  private String listen;
  private String peer;

  @BeforeEach
  void build(Testbed testbed) {
    rover = testbed.host("rover");
    router = testbed.host("router");
    base = testbed.host("base");
    inner = testbed.link(Wiring.IPV4, rover, router);
    outer = testbed.link(Wiring.IPV4, router, base);
    router.sysctl("net.ipv4.ip_forward=1");
    rover.ip("route add default via " + inner.address(router));
    launcher = new Launcher(testbed, rover);
    listen = " --listen " + outer.endpoint(base, 7400);
    peer = " --peer " + outer.endpoint(base, 7400);
  }

  @Test
  void longMessagesCrossATunnelThatNarrowsInSilenceAndTheBlackHoleIsDiagnosed() {
    base.ip("route add default via " + outer.address(router));
    Program sub = launcher.start(base, SUB + listen);
    Program pub = launcher.start(rover, PUB + peer);
    Feed feed = Feed.spread(pub, LINES, Duration.ofSeconds(1));
    sub.out().awaitCount(10, LIMIT);

    router.nft(
        """
        add table ip tunnel
        add chain ip tunnel narrow { type filter hook forward priority 0; }
        add rule ip tunnel narrow ip length > 900 drop""");
    feed.release();

    assertDelivered(LINES, pub, List.of(sub));
    assertThat(pub.err().all()).anyMatch(line -> line.matches(".*black hole.* 8[5-7]\\d bytes.*"));
    assertThat(rover.kernelCounter("IpFragCreates")).isZero();
  }

  @Test
  void longMessagesCrossASmallMtuBeyondWhichFragmentsAreDropped() {
    base.ip("route add default via " + outer.address(router));
    router.ip("link set " + outer.interfaceName() + " mtu 800");
    base.nft(
        """
        add table netdev firewall
        add chain netdev firewall in { type filter hook ingress device %s priority 0; }
        add rule netdev firewall in ip frag-off & 0x3fff != 0 drop"""
            .formatted(outer.interfaceName()));
    Program sub = launcher.start(base, SUB + listen);
    Program pub = launcher.start(rover, PUB + peer);

    Feed.flatOut(pub, LINES);

    assertDelivered(LINES, pub, List.of(sub));
    assertThat(pub.err().all()).anyMatch(line -> line.matches(".*black hole.* 7[5-7]\\d bytes.*"));
  }

  @Test
  void aNodeBehindNatNeedsOneOutboundPeerAndSurvivesRebinding() {
    translateTo(40_001);
    // The base has no route to the rover, and sends all the data.
    Program pub = launcher.start(base, PUB + listen);
    Program sub = launcher.start(rover, SUB + peer);
    Feed feed = Feed.spread(pub, LINES, Duration.ofSeconds(1));
    sub.out().awaitCount(10, LIMIT);

    translateTo(40_002);
    feed.release();

    assertDelivered(LINES, pub, List.of(sub));
  }

  /** Shows the rover at this port of the router, and forwards only that port back. */
  private void translateTo(int port) {
    router.nft(
        """
        add table ip nat
        flush table ip nat
        add chain ip nat zone { type filter hook prerouting priority raw; }
        add chain ip nat out { type nat hook postrouting priority srcnat; }
        add rule ip nat zone ct zone set %2$d
        add rule ip nat out meta l4proto udp snat to %1$s:%2$d"""
            .formatted(outer.address(router), port));
  }
}
