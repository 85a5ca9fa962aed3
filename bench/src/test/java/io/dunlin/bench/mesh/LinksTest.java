package io.dunlin.bench.mesh;

import static io.dunlin.bench.mesh.Launcher.LIMIT;
import static io.dunlin.bench.mesh.Launcher.assertDelivered;
import static io.dunlin.bench.mesh.Launcher.ready;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Medium;
import io.dunlin.bench.testbed.NeedsNamespaces;
import io.dunlin.bench.testbed.Program;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.Wiring;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which two machines meet. */
@NeedsNamespaces
class LinksTest {
  private static final List<String> LINES = Feed.lines(1000, 100);
  private static final String PUB = "pub t --wait-for 1";
  private static final String SUB = "sub t --count " + LINES.size();

  private Testbed testbed;
  private Host here;
  private Host there;
  private Launcher launcher;

  @BeforeEach
  void addHosts(Testbed given) {
    testbed = given;
    here = testbed.host("here");
    there = testbed.host("there");
    launcher = new Launcher(testbed, here);
  }

  @Test
  void findsANeighbourOnAnInterfaceWithOnlyIpv6() {
    String on = on(testbed.link(Wiring.IPV6, here, there));
    Program sub = launcher.start(there, SUB + on);
    Program pub = launcher.start(here, PUB + on);

    Feed.flatOut(pub, LINES);

    assertDelivered(LINES, pub, List.of(sub));
  }

  @ParameterizedTest(name = "IPv6 {0}")
  @ValueSource(booleans = {false, true})
  void reachesAStaticPeerWithNoMulticast(boolean ipv6) {
    Medium link = testbed.link(wiring(ipv6), here, there);
    link.blockMulticast(true);
    Program sub = launcher.start(there, SUB + " --listen " + link.endpoint(there, 7400));
    Program pub = launcher.start(here, PUB + " --peer " + link.endpoint(there, 7400));

    Feed.flatOut(pub, LINES);

    assertDelivered(LINES, pub, List.of(sub));
  }

  @ParameterizedTest(name = "IPv6 {0}, MTU {1}, static peer {2}")
  @CsvSource({"false, 576, false", "true, 1280, false", "false, 576, true", "true, 1280, true"})
  void aLargeFileCrossesASmallMtuWithNoIpFragment(boolean ipv6, int mtuBytes, boolean peer)
      throws IOException {
    Medium link = testbed.link(wiring(ipv6).withMtu(mtuBytes), here, there);
    String content = String.join(",", Feed.lines(30_000, 100));
    Path file = Files.writeString(testbed.folder().resolve("large.txt"), content);
    String address = link.endpoint(there, 7400);

    Program sub =
        launcher.start(there, "sub t --count 1" + (peer ? " --listen " + address : on(link)));
    Program pub =
        launcher.start(here, PUB + " --file " + file + (peer ? " --peer " + address : on(link)));

    assertThat(sub.awaitExit(LIMIT)).isZero();
    assertThat(pub.awaitExit(LIMIT)).isZero();
    assertThat(sub.out().all().equals(List.of(content))).as("the file arrived whole").isTrue();
    for (Host host : List.of(here, there)) {
      assertThat(host.kernelCounter("IpFragCreates") + host.kernelCounter("Ip6FragCreates"))
          .as("fragments made by %s", host)
          .isZero();
    }
  }

  @Test
  void aWrongKeyIsRefusedAndReportedOnBothSides() {
    String on = on(testbed.link(Wiring.IPV4, here, there));
    Program sub = ready(launcher.start(there, SUB + on));
    Program stranger = new Launcher(testbed, here).start(here, PUB + " --timeout 4s" + on);
    stranger.writeLine("from another key");
    stranger.closeInput();

    assertThat(stranger.awaitExit(LIMIT)).isEqualTo(1);
    for (Program side : List.of(stranger, sub)) {
      side.err().await("a warning about the key", line -> line.matches(".*\\bkey\\b.*"), LIMIT);
    }

    Program pub = launcher.start(here, PUB + on);
    Feed.flatOut(pub, LINES);
    assertDelivered(LINES, pub, List.of(sub));
  }

  private static Wiring wiring(boolean ipv6) {
    return ipv6 ? Wiring.IPV6 : Wiring.IPV4;
  }

  private static String on(Medium medium) {
    return " --interface " + medium.interfaceName();
  }
}
