package io.dunlin.jms.internal.destination;

import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.TemporaryTopic;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One connection's temporary topics. They are known by name across the JVM, so that one read from
 * JMSReplyTo behaves like the original. On the mesh they are ordinary topics.
 */
public final class TemporaryTopics {
  private static final String PREFIX = "$temp/";
  private static final String PREFIX_HERE =
      PREFIX + HexFormat.of().toHexDigits(new SecureRandom().nextLong()) + "/";
  private static final AtomicLong CREATED = new AtomicLong();
  private static final Map<String, TemporaryTopics> OWNERS = new ConcurrentHashMap<>();

  private final Map<String, Set<Object>> consumers = new ConcurrentHashMap<>();

  static boolean isTemporary(String name) {
    return name.startsWith(PREFIX);
  }

  /** Refuses a topic that is known to be gone. Of those made in other JVMs nothing is known. */
  public static void checkNotDeleted(String name) throws InvalidDestinationException {
    if (name.startsWith(PREFIX_HERE) && !OWNERS.containsKey(name)) {
      throw new InvalidDestinationException(
          "the temporary topic " + name + " was deleted, or its connection closed; create another");
    }
  }

  static void delete(String name) throws JMSException {
    if (!name.startsWith(PREFIX_HERE)) {
      throw new IllegalStateException("only the program that created " + name + " can delete it");
    }
    TemporaryTopics owner = OWNERS.get(name);
    if (owner != null) {
      owner.deleteUnused(name);
    }
  }

  public TemporaryTopic create() {
    String name = PREFIX_HERE + CREATED.incrementAndGet();
    consumers.put(name, ConcurrentHashMap.newKeySet());
    OWNERS.put(name, this);
    return new DunlinTemporaryTopic(name);
  }

  /** Whether this connection may see a topic's messages, as through a wildcard. */
  public boolean mayConsume(String name) {
    return !isTemporary(name) || consumers.containsKey(name);
  }

  /** Notes a new consumer of any topic, and refuses one of another connection's temporary topic. */
  public synchronized void addConsumer(String name, Object consumer)
      throws InvalidDestinationException {
    Set<Object> present = consumers.get(name);
    if (present != null) {
      present.add(consumer);
    } else if (isTemporary(name)) {
      checkNotDeleted(name);
      throw new InvalidDestinationException(
          "only the connection that created the temporary topic " + name + " can consume it");
    }
  }

  public void removeConsumer(String name, Object consumer) {
    Set<Object> present = consumers.get(name);
    if (present != null) {
      present.remove(consumer);
    }
  }

  public void deleteAll() {
    consumers.keySet().forEach(OWNERS::remove);
    consumers.clear();
  }

  private synchronized void deleteUnused(String name) throws JMSException {
    if (!consumers.getOrDefault(name, Set.of()).isEmpty()) {
      throw new IllegalStateException("the temporary topic has consumers; close them first");
    }
    consumers.remove(name);
    OWNERS.remove(name);
  }
}
