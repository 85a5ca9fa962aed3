package io.dunlin.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.node.MeshKey;
import io.dunlin.node.Message;
import io.dunlin.node.Node;
import io.dunlin.node.Options;
import io.dunlin.node.Publisher;
import io.dunlin.node.Subscriber;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real node with a 64 MB heap, under bad datagrams. The full run is -Ddatagrams=1000000. */
class FloodTest {
  private static final int DATAGRAMS = Integer.getInteger("datagrams", 50_000);
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Few enough for the node's socket to hold, so that the node refuses them and not the kernel. */
  private static final int BURST = 100;

  private static final int BURSTS_UNDER_WAY = 2;

  @TempDir Path folder;

  @Test
  void honestTrafficContinuesThroughMalformedAndReplayedDatagrams() throws Exception {
    MeshKey.generate(folder.resolve("key"));
    Process echo =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                EchoNode.class.getName(),
                url("echo", "listen=127.0.0.1:0"))
            .redirectError(folder.resolve("log").toFile())
            .start();
    try (Eavesdropper eavesdropper =
        new Eavesdropper(Integer.parseInt(echo.inputReader().readLine()))) {
      // This peer leaves behind authentic datagrams of a session that is over.
      exchange("earlier", eavesdropper, 0);
      long[] refused = exchange("honest", eavesdropper, DATAGRAMS);
      assertThat(Arrays.stream(refused).min().orElseThrow()).as("the rarest reason").isPositive();
      assertThat(echo.isAlive()).isTrue();
      assertThat(folder.resolve("log"))
          .content()
          .doesNotContain("Exception")
          .hasSizeLessThan(1 << 16);
    } finally {
      echo.destroyForcibly().waitFor();
    }
  }

  /** Pings until the node has refused this many datagrams, and returns its counts by reason. */
  private long[] exchange(String name, Eavesdropper eavesdropper, int datagrams)
      throws IOException, InterruptedException {
    Node node = Node.start(Options.fromUrl(url(name, "peer=" + eavesdropper.address())));
    try {
      Subscriber pongs = node.subscribe("pong");
      Publisher pings = node.publisher("ping");
      assertThat(pings.awaitSubscribers(1, PATIENCE)).isTrue();
      long[] refused = {};
      int sent = 0;
      int answered = 0;
      do {
        while (sent == 0
            || (sent - answered < BURSTS_UNDER_WAY && Arrays.stream(refused).sum() < datagrams)) {
          for (int i = 0; i < Math.min(BURST, datagrams); i++) {
            eavesdropper.sendBadDatagram();
          }
          pings.publish(name + sent++);
        }
        assertThat(sent * BURST).as("datagrams sent").isLessThan(2 * datagrams + 1_000);
        Message pong = pongs.receive(PATIENCE);
        assertThat(pong).as("the answer to ping %d", answered).isNotNull();
        String[] words = pong.text().split(" ", -1);
        assertThat(words[0]).isEqualTo(name + answered++);
        refused = Arrays.stream(words).skip(1).mapToLong(Long::parseLong).toArray();
      } while (answered < sent || Arrays.stream(refused).sum() < datagrams);
      System.out.printf(
          "%s: %d pings answered; %s = %s%n",
          name, sent, EchoNode.REFUSALS, Arrays.toString(refused));
      return refused;
    } finally {
      node.abort();
    }
  }

  private String url(String name, String address) {
    return "dunlin://flood?name=%s&%s&key-file=%s&data-dir=%s"
        .formatted(name, address, folder.resolve("key"), folder);
  }
}
