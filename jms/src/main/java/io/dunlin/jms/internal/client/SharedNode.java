package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import io.dunlin.node.DunlinException;
import io.dunlin.node.Node;
import io.dunlin.node.Options;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The node of every factory in this JVM that has the same mesh and name. */
final class SharedNode {
  private record Named(String mesh, String name) {}

  /** A node with no name cannot be claimed by name, so it is known by all of its options. */
  private static final Map<Object, SharedNode> NODES = new ConcurrentHashMap<>();

  private final Object key;
  private final Options options;
  private @Nullable Node node;
  private int factories;
  private boolean retired;

  private SharedNode(Object key, Options options) {
    this.key = key;
    this.options = options;
  }

  /** Starts the node if need be. Each return is owed one {@link #release}. */
  static SharedNode acquire(Options options) throws JMSException {
    Object key =
        options.name().isPresent() ? new Named(options.mesh(), options.name().get()) : options;
    SharedNode shared;
    do {
      shared = NODES.computeIfAbsent(key, unused -> new SharedNode(key, options));
    } while (!shared.join(options));
    return shared;
  }

  /** The node, started afresh if it has stopped, so that an application can reconnect. */
  synchronized Node running() throws JMSException {
    if (node == null || node.stopped().isDone()) {
      try {
        node = Node.start(options);
      } catch (DunlinException e) {
        throw Failures.of(e);
      }
    }
    return node;
  }

  /** The last release flushes and stops the node. A factory that wants its name waits for that. */
  synchronized void release() {
    if (--factories > 0) {
      return;
    }
    try {
      if (node != null) {
        node.close();
      }
    } finally {
      retired = true;
      NODES.remove(key);
    }
  }

  private synchronized boolean join(Options wanted) throws JMSException {
    if (retired) {
      return false;
    }
    if (!wanted.equals(options)) {
      throw new JMSException(
          "another factory runs the node '"
              + options.name().orElse("")
              + "' with the options "
              + options
              + "; give this one the same options, or another name");
    }
    factories++;
    try {
      running();
    } catch (JMSException | RuntimeException e) {
      release();
      throw e;
    }
    return true;
  }
}
