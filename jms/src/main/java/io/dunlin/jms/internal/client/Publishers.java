package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import io.dunlin.node.DunlinException;
import io.dunlin.node.Node;
import io.dunlin.node.Publisher;
import jakarta.jms.JMSException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A session's handles on the streams that it wrote most recently. Not thread-safe. */
final class Publishers {
  /** A responder writes to ever new reply topics, and must let go of the old ones. */
  private static final int MAX_OPEN = 256;

  private record Key(String topic, int priority) {}

  private final Node node;
  private final Map<Key, Publisher> open = new LinkedHashMap<>(4, 0.75f, true);
  private @Nullable Publisher last;

  Publishers(Node node) {
    this.node = node;
  }

  Publisher get(String topic, int priority) throws JMSException {
    if (last == null || last.priority() != priority || !last.topic().equals(topic)) {
      try {
        last =
            open.computeIfAbsent(new Key(topic, priority), key -> node.publisher(topic, priority));
      } catch (DunlinException e) {
        throw Failures.ofDestination(e);
      }
      if (open.size() > MAX_OPEN) {
        Iterator<Publisher> eldest = open.values().iterator();
        eldest.next().close();
        eldest.remove();
      }
    }
    return last;
  }

  void close() {
    open.values().forEach(Publisher::close);
    open.clear();
    last = null;
  }
}
