package io.dunlin.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.core.base.Counter;
import io.dunlin.core.link.LinkStatus;
import io.dunlin.jms.DunlinConnectionFactory;
import io.dunlin.node.MeshKey;
import io.dunlin.node.Node;
import io.dunlin.node.Options;
import io.dunlin.node.UsageException;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Six real nodes in a ring of lossy links, which gives two routes of three hops from the sender to
 * the receiver. All that they store is in a temporary folder.
 */
final class DemoMesh implements AutoCloseable {
  static final int ROUTES = 2;

  private static final List<String> RING = List.of("sender", "a1", "a2", "receiver", "b2", "b1");
  private static final long SEED = 1;

  private final Path folder = Files.createTempDirectory("dunlin-demo");
  private final List<LossyLink> links = new ArrayList<>();
  private final List<Node> relays = new ArrayList<>();
  private final List<DunlinConnectionFactory> factories = new ArrayList<>();

  DemoMesh() throws IOException {}

  void start(double loss) throws IOException {
    MeshKey.generate(folder.resolve("mesh.key"));
    SplittableRandom random = new SplittableRandom(SEED);
    for (int i = 0; i < RING.size(); i++) {
      links.add(new LossyLink(loss, random));
    }
    // A URL overrides every other option of the environment, but cannot ask for no interface.
    if (!Options.fromUrl(url("sender")).interfaces().isEmpty()) {
      throw new UsageException(
          "the demo stays on this machine; unset DUNLIN_INTERFACE and DUNLIN_CONFIG to run it");
    }
    for (String name : List.of("a1", "a2", "b1", "b2")) {
      relays.add(Node.start(Options.fromUrl(url(name))));
    }
  }

  /** The sender's or the receiver's factory. */
  DunlinConnectionFactory factory(String name) {
    DunlinConnectionFactory factory = new DunlinConnectionFactory(url(name));
    factories.add(factory);
    return factory;
  }

  private String url(String name) {
    int place = RING.indexOf(name);
    return "dunlin://demo?local=false&listen=127.0.0.1:0"
        + ("&name=" + name)
        + ("&peer=" + links.get(place).nearAddress())
        + ("&peer=" + links.get(Math.floorMod(place - 1, RING.size())).farAddress())
        + ("&key-file=" + encode(folder.resolve("mesh.key")))
        + ("&data-dir=" + encode(folder));
  }

  private static String encode(Path path) {
    return URLEncoder.encode(path.toString(), UTF_8).replace("+", "%20");
  }

  boolean connected() {
    return relays.stream()
        .allMatch(relay -> relay.links().stream().filter(LinkStatus::up).count() == 2);
  }

  /** The relay of a route that hands messages to the receiver. */
  Node lastRelay(int route) {
    return relays.get(2 * route + 1);
  }

  long bytesRelayed(int route) {
    return lastRelay(route).counters().getOrDefault(Counter.STREAM_BYTES_SENT, 0L);
  }

  long datagramsOffered() {
    return links.stream().mapToLong(LossyLink::offered).sum();
  }

  long datagramsDropped() {
    return links.stream().mapToLong(LossyLink::dropped).sum();
  }

  @Override
  public void close() throws IOException {
    links.forEach(LossyLink::mend);
    factories.forEach(DunlinConnectionFactory::close);
    relays.forEach(Node::abort);
    for (LossyLink link : links) {
      link.close();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
