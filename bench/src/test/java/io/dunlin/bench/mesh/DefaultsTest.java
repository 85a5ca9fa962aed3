package io.dunlin.bench.mesh;

import static io.dunlin.bench.mesh.Launcher.LIMIT;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Medium;
import io.dunlin.bench.testbed.NeedsNamespaces;
import io.dunlin.bench.testbed.Probe;
import io.dunlin.bench.testbed.Program;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.Wiring;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The commands with no options, on a machine that is connected to a network. */
@NeedsNamespaces
class DefaultsTest {
  private static final int REPEATS = Integer.getInteger("dunlin.repeats", 5);

  @Test
  void pubReachesAWaitingSubAndNothingLeavesLoopback(Testbed testbed) {
    Host machine = testbed.host("machine");
    Host router = testbed.host("router");
    Medium uplink = testbed.link(Wiring.IPV4, machine, router);
    machine.ip("route add default via " + uplink.address(router));
    machine.nft(
        """
        add table inet watch
        add counter inet watch strays
        add chain inet watch leaving { type filter hook postrouting priority 0; }
        add rule inet watch leaving ip daddr 127.0.0.1 accept
        add rule inet watch leaving counter name strays""");
    Path state = testbed.folder();

    Program sub = Launcher.ready(Launcher.plain(machine, state, List.of("sub", "t")));
    List<String> lines = new ArrayList<>();
    List<Long> arrivalMillis = new ArrayList<>();
    List<Long> exitMillis = new ArrayList<>();
    for (int i = 0; i < REPEATS; i++) {
      lines.add("hi " + i);
      long startNanos = System.nanoTime();
      Program pub = Launcher.plain(machine, state, List.of("pub", "t"));
      pub.writeLine(lines.get(i));
      pub.closeInput();
      sub.out().awaitCount(lines.size(), LIMIT);
      arrivalMillis.add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
      assertThat(pub.awaitExit(LIMIT)).isZero();
      exitMillis.add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
    }
    System.out.println("Milliseconds from starting pub until sub prints: " + arrivalMillis);
    System.out.println("Milliseconds from starting pub until it exits: " + exitMillis);
    assertThat(machine.run("ss", "--no-header", "--all", "--numeric", "--udp", "--tcp").lines())
        .as("open sockets")
        .isNotEmpty()
        .allMatch(socket -> socket.contains("127.0.0.1"));
    sub.stop();

    assertThat(sub.out().all()).isEqualTo(lines);
    assertThat(strays(machine)).contains("packets 0 ");
    assertThat(machine.sentBytes()).isZero();

    // Both counters do notice a packet that leaves.
    Probe.send(machine, uplink, uplink.address(router), 1, 100);
    assertThat(strays(machine)).contains("packets 1 ");
    assertThat(machine.sentBytes()).isPositive();
  }

  private static String strays(Host machine) {
    return machine.run("nft", "list", "counter", "inet", "watch", "strays");
  }
}
