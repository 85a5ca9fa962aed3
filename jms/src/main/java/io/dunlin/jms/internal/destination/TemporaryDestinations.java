package io.dunlin.jms.internal.destination;

import io.dunlin.jms.internal.Failures;
import io.dunlin.node.DunlinException;
import io.dunlin.node.Node;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One connection's temporary queues and topics. They are known by name across the JVM, so that one
 * read from JMSReplyTo behaves like the original. On the mesh the topics are ordinary ones.
 */
public final class TemporaryDestinations {
  private static final String PREFIX = "$temp/";
  private static final String TOPIC_PREFIX =
      PREFIX + HexFormat.of().toHexDigits(new SecureRandom().nextLong()) + "/";
  private static final AtomicLong TOPICS_CREATED = new AtomicLong();

  /** What the names made in this JVM start with: one for topics, and one for each node's queues. */
  private static final Set<String> PREFIXES_HERE = ConcurrentHashMap.newKeySet();

  private static final Map<String, TemporaryDestinations> OWNERS = new ConcurrentHashMap<>();

  private record Entry(boolean isQueue, Set<Object> consumers) {}

  private final Node node;
  private final Map<String, Entry> entries = new ConcurrentHashMap<>();

  public TemporaryDestinations(Node node) {
    this.node = node;
  }

  static boolean isTemporary(String name) {
    return name.startsWith(PREFIX);
  }

  /** Refuses one that is known to be gone. Of those made in other JVMs nothing is known. */
  public static void checkNotDeleted(String name) throws InvalidDestinationException {
    if (isTemporary(name) && !OWNERS.containsKey(name) && wasMadeHere(name)) {
      throw new InvalidDestinationException(
          name + " was temporary, and was deleted or its connection closed; create another");
    }
  }

  static void delete(String name) throws JMSException {
    if (!wasMadeHere(name)) {
      throw new IllegalStateException("only the program that created " + name + " can delete it");
    }
    TemporaryDestinations owner = OWNERS.get(name);
    if (owner != null) {
      owner.deleteUnused(name);
    }
  }

  public TemporaryTopic createTopic() {
    return new DunlinTemporaryTopic(
        register(TOPIC_PREFIX + TOPICS_CREATED.incrementAndGet(), /* isQueue= */ false));
  }

  public TemporaryQueue createQueue() throws JMSException {
    try {
      return new DunlinTemporaryQueue(
          register(node.queues().createTemporaryQueue(), /* isQueue= */ true));
    } catch (DunlinException e) {
      throw Failures.of(e);
    }
  }

  /** Notes a new consumer of anything, and refuses one of what another connection created. */
  public synchronized void addConsumer(String name, Object consumer)
      throws InvalidDestinationException {
    Entry entry = entries.get(name);
    if (entry != null) {
      entry.consumers().add(consumer);
    } else if (isTemporary(name)) {
      checkNotDeleted(name);
      throw new InvalidDestinationException(
          name + " is temporary, so only the connection that created it can consume it");
    }
  }

  public void removeConsumer(String name, Object consumer) {
    Entry entry = entries.get(name);
    if (entry != null) {
      entry.consumers().remove(consumer);
    }
  }

  public void deleteAll() {
    entries.keySet().forEach(this::remove);
  }

  private String register(String name, boolean isQueue) {
    entries.put(name, new Entry(isQueue, ConcurrentHashMap.newKeySet()));
    OWNERS.put(name, this);
    PREFIXES_HERE.add(prefixOf(name));
    return name;
  }

  private synchronized void deleteUnused(String name) throws JMSException {
    Entry entry = entries.get(name);
    if (entry != null && !entry.consumers().isEmpty()) {
      throw new IllegalStateException(name + " has consumers; close them first");
    }
    remove(name);
  }

  private void remove(String name) {
    Entry entry = entries.remove(name);
    OWNERS.remove(name);
    if (entry != null && entry.isQueue()) {
      node.queues().deleteTemporaryQueue(name);
    }
  }

  private static boolean wasMadeHere(String name) {
    return PREFIXES_HERE.contains(prefixOf(name));
  }

  private static String prefixOf(String name) {
    return name.substring(0, name.lastIndexOf('/') + 1);
  }
}
