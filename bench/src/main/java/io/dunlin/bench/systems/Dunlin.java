package io.dunlin.bench.systems;

import io.dunlin.bench.cases.Case;
import io.dunlin.jms.DunlinConnectionFactory;
import io.dunlin.node.MeshKey;
import jakarta.jms.JMSException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Dunlin through JMS, on its defaults. Overriding settings are parameters of its URL. */
public record Dunlin() implements Contender {
  public static final String NAME = "Dunlin";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean suits(Case benchCase) {
    return true;
  }

  @Override
  public boolean relays() {
    return true;
  }

  @Override
  public double warmUpSeconds(Case benchCase) {
    // Each JVM compiles for some seconds, and they take turns on the cores.
    return 8 + 3.5 * (benchCase.subscribers() + benchCase.network().hops());
  }

  @Override
  public boolean takesHurry(Case benchCase) {
    return true;
  }

  @Override
  public Map<String, String> settings(Case benchCase) {
    return Map.of();
  }

  @Override
  public Transport open(Seat seat) throws JMSException {
    String url = "dunlin://bench?" + Queries.join(options(seat), "&");
    System.err.println("In effect: " + url);
    DunlinConnectionFactory factory = new DunlinConnectionFactory(url);
    return new JmsTransport(factory, factory, seat, "/", /* stampMessages= */ true);
  }

  /** The publisher, which starts first, makes the key. */
  static Map<String, String> options(Seat seat) {
    Path key = seat.folder().resolve("mesh.key");
    if (seat.isPublisher()) {
      MeshKey.generate(key);
    }
    Map<String, String> options = new TreeMap<>(seat.settings());
    options.put("name", seat.name());
    options.put("interface", seat.interfaceName());
    options.put("key-file", key.toString());
    options.put("data-dir", seat.folder().resolve(seat.name()).toString());
    return options;
  }
}
