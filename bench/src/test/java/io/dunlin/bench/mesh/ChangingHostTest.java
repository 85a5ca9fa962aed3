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
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Interfaces, addresses and neighbours that come and go under running processes. */
@NeedsNamespaces
class ChangingHostTest {
  private static final List<String> LINES = Feed.lines(600, 1000);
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
  void aProcessStartsBeforeItsInterfaceExistsAndThenItsAddressChanges() {
    Program sub = ready(launcher.start(there, SUB + " --interface mesh0"));
    Program pub = ready(launcher.start(here, "pub t --wait-for 1 --interface mesh0"));
    Feed feed = Feed.spread(pub, LINES, Duration.ofSeconds(1));
    sub.err().await("a note", line -> line.contains("waiting for interface mesh0"), LIMIT);

    testbed.link(Wiring.IPV4, here, there);
    sub.out().awaitCount(10, LIMIT);
    here.ip("address flush dev mesh0");
    feed.release();
    there.ip("address flush dev mesh0\naddress add 10.78.0.2/24 dev mesh0");
    here.ip("address add 10.78.0.1/24 dev mesh0");

    assertDelivered(LINES, pub, List.of(sub));
    assertThat(sub.err().all())
        .anyMatch(line -> line.contains("mesh0 is now in use, at 10.78.0.2"));
  }

  @Test
  void processesOnOneHostKeepTalkingWhenTheRadioDrops() {
    String on = " --interface " + testbed.link(Wiring.IPV4, here, there).interfaceName();
    Program sub = launcher.start(here, "housemate", SUB + on, List.of());
    Program pub = launcher.start(here, "pub t --wait-for 1" + on);
    Feed feed = Feed.spread(pub, LINES, Duration.ofSeconds(1));
    sub.out().awaitCount(10, LIMIT);

    here.ip("link delete mesh0");
    feed.release();

    assertDelivered(LINES, pub, List.of(sub));
  }

  @Test
  void aHostWithSeveralInterfacesRelaysAcrossThoseNamedAndSaysWhichAreInUse() {
    Host relay = testbed.host("relay");
    testbed.link(Wiring.IPV4, here, relay);
    testbed.link(Wiring.IPV6, relay, there);
    Program node =
        launcher.start(relay, "node --interface mesh0 --interface mesh1 --interface absent0");
    Program sub = launcher.start(there, SUB + " --interface mesh1");
    Program pub = launcher.start(here, "pub t --wait-for 1 --interface mesh0");

    Feed.flatOut(pub, LINES);

    assertDelivered(LINES, pub, List.of(sub));
    assertThat(node.err().all())
        .anyMatch(line -> line.contains("interface mesh0 is in use, at 10.77.0.2"))
        .anyMatch(line -> line.contains("interface mesh1 is in use, at fe80:"))
        .anyMatch(line -> line.contains("waiting for interface absent0"));
  }

  @Test
  void datagramsThatWaitForTheArpOfADepartedNeighbourHoldUpNoOther() {
    Host departing = testbed.host("departing");
    Medium lan = testbed.lan(Wiring.IPV4, List.of(here, there, departing));
    List<String> lines = Feed.lines(3000, 3000);
    String count = "sub t --count " + lines.size();
    // As peers, so that each is served by unicast, and from one socket.
    String peer = " --peer " + lan.endpoint(here, 7400);
    Program stays = launcher.start(there, count + peer);
    Program goes = launcher.start(departing, count + peer);
    Program pub = launcher.start(here, "pub t --wait-for 2 --listen " + lan.endpoint(here, 7400));
    Feed feed = Feed.spread(pub, lines, Duration.ZERO);
    goes.out().awaitCount(Feed.heldFrom(lines), LIMIT);

    // The kernel then holds what is sent there for longer than the test may last.
    here.sysctl("net.ipv4.neigh.mesh0.mcast_solicit=120");
    lan.cut(here, departing);
    here.ip("neighbour delete " + lan.address(departing) + " dev mesh0");
    feed.release();

    assertThat(stays.awaitExit(LIMIT)).isZero();
    assertThat(stays.out().all().equals(lines)).as("every line arrived").isTrue();
    assertThat(here.run("ip", "neighbour", "show", lan.address(departing))).contains("INCOMPLETE");
    assertThat(here.kernelCounter("UdpSndbufErrors")).isZero();
  }
}
