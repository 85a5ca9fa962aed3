package io.dunlin.bench.queues;

import io.dunlin.bench.systems.Dunlin;
import io.dunlin.bench.systems.Queries;
import io.dunlin.jms.DunlinConnectionFactory;
import io.dunlin.node.MeshKey;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Dunlin on its defaults. Overriding settings are parameters of its URL. */
record DunlinProvider() implements Provider {
  @Override
  public String name() {
    return Dunlin.NAME;
  }

  @Override
  public Map<String, String> settings(Load load) {
    return Map.of();
  }

  @Override
  public Connection connect(Place place) throws JMSException {
    Path key = place.folder().resolve("mesh.key");
    if (!Files.exists(key)) {
      MeshKey.generate(key);
    }
    Map<String, String> options = new TreeMap<>(place.settings());
    options.put("name", place.isProducer() ? "producer" : "consumer");
    options.put("interface", place.interfaceName());
    options.put("local", "false");
    options.put("key-file", key.toString());
    options.put("data-dir", place.folder().toString());
    return new DunlinConnectionFactory("dunlin://bench?" + Queries.join(options, "&"))
        .createConnection();
  }

  @Override
  public boolean stampsMessages() {
    return true;
  }

  @Override
  public int acknowledgeMode() {
    return Session.AUTO_ACKNOWLEDGE;
  }
}
