package io.dunlin.bench.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@NeedsNamespaces
class CleanUpTest {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  @Test
  void addsNothingToTheMachinesNetworkAndLeavesNothingBehind() {
    String linksBefore = machineLinks();
    Host host;
    Program sleeper;
    Path folder;
    try (Testbed testbed = new Testbed()) {
      host = testbed.host("a");
      testbed.link(Wiring.IPV4.withDelay(Duration.ofMillis(2)), host, testbed.host("b"));
      sleeper = host.start(List.of("sleep", "100"));
      folder = testbed.folder();
      assertThat(machineLinks()).isEqualTo(linksBefore);
      assertThat(namespaces()).contains(host.namespace());
    }
    assertThat(sleeper.awaitExit(LIMIT)).isEqualTo(128 + 9);
    assertThat(namespaces()).doesNotContain(host.namespace().replaceFirst("a$", ""));
    assertThat(folder).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cleansUpWhenItsJvmIsEndedByASignal(boolean forcibly) {
    Program owner = new Program("owner", Program.java(List.of(), Owner.class, List.of()), Map.of());
    owner.out().awaitCount(2, LIMIT);
    String namespace = owner.out().all().get(0);
    Path sleeper = Path.of("/proc", owner.out().all().get(1), "ns", "net");
    assertThat(namespaces()).contains(namespace);
    assertThat(Files.exists(sleeper)).isTrue();

    assertThat(forcibly ? owner.kill() : owner.stop()).isEqualTo(128 + (forcibly ? 9 : 15));

    await().atMost(LIMIT).until(() -> !namespaces().contains(namespace));
    assertThat(Files.exists(sleeper)).isFalse();
  }

  private static String machineLinks() {
    return Commands.run(List.of("ip", "-brief", "link"), "");
  }

  private static String namespaces() {
    return Commands.run(List.of("ip", "netns", "list"), "");
  }

  /** Holds a testbed open, and prints its host's namespace and the id of a process there. */
  static final class Owner {
    public static void main(String[] args) throws IOException {
      Host host = new Testbed().host("a");
      Program sleeper = host.start(List.of("sh", "-c", "echo $$; exec sleep 100"));
      System.out.println(host.namespace());
      System.out.println(sleeper.out().await("", LIMIT));
      System.in.read();
    }
  }
}
