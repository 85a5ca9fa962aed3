package io.dunlin.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.cli.demo.LossyLink;
import io.dunlin.jms.DunlinConnectionFactory;
import io.dunlin.node.MeshKey;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * The ground for tests of two programs, here and there, that can reach each other only through a
 * {@code dunlin node} process. Each of the two hops loses a tenth of its datagrams each way.
 */
@Timeout(240)
public abstract class LossyRelay {
  private static final double LOSS = 0.1;
  private static final long SEED = Long.getLong("seed", 1);

  protected Children children;

  @TempDir private Path folder;
  private LossyLink hereLink;
  private LossyLink thereLink;

  @RegisterExtension
  final AfterTestExecutionCallback showLogs =
      context -> {
        if (context.getExecutionException().isPresent()) {
          System.err.println("-Dseed=" + SEED + "\n" + children.logs());
        }
      };

  @BeforeEach
  final void startRelay() throws IOException {
    children = new Children(folder);
    MeshKey.generate(folder.resolve("mesh.key"));
    SplittableRandom random = new SplittableRandom(SEED);
    hereLink = new LossyLink(LOSS, random);
    thereLink = new LossyLink(LOSS, random);
    children
        .dunlin(options("relay", hereLink.farAddress() + "," + thereLink.nearAddress()), "node")
        .awaitLine("ready");
  }

  @AfterEach
  final void stopAll() throws IOException {
    children.close();
    hereLink.close();
    thereLink.close();
    assertThat(hereLink.dropped()).as("datagrams lost on the first hop").isPositive();
    assertThat(thereLink.dropped()).as("datagrams lost on the second hop").isPositive();
  }

  protected final Map<String, String> here() {
    return options("here", hereLink.nearAddress());
  }

  protected final Map<String, String> there() {
    return options("there", thereLink.farAddress());
  }

  /** Puts this JVM here. */
  protected final DunlinConnectionFactory factoryHere() {
    return new DunlinConnectionFactory(
        here().entrySet().stream()
            .map(option -> option.getKey() + "=" + URLEncoder.encode(option.getValue(), UTF_8))
            .collect(joining("&", "dunlin://default?", "")));
  }

  private Map<String, String> options(String name, String peers) {
    return Map.of(
        "name",
        name,
        "peer",
        peers,
        "listen",
        "127.0.0.1:0",
        "key-file",
        folder.resolve("mesh.key").toString(),
        "data-dir",
        folder.toString());
  }
}
