package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import io.dunlin.node.Locks;
import jakarta.jms.JMSException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One factory's open connections, and its hold on the node that they use. */
public final class Connections {
  private final Set<DunlinConnection> open = ConcurrentHashMap.newKeySet();
  private @Nullable SharedNode shared;
  private boolean closed;

  public synchronized DunlinConnection open(
      ConnectionSettings settings, Domain domain, @Nullable String user, @Nullable String password)
      throws JMSException {
    if (closed) {
      throw Failures.closed("factory");
    }
    settings.authenticate(user, password);
    if (shared == null) {
      shared = SharedNode.acquire(settings.options);
    }
    DunlinConnection connection = new DunlinConnection(shared, settings, domain, open::remove);
    open.add(connection);
    return connection;
  }

  public synchronized Locks locks(ConnectionSettings settings) throws JMSException {
    if (closed) {
      throw Failures.closed("factory");
    }
    if (shared == null) {
      shared = SharedNode.acquire(settings.options);
    }
    return shared.running().node().locks();
  }

  public synchronized boolean hasNode() {
    return shared != null;
  }

  public void close() throws JMSException {
    for (DunlinConnection connection : open) {
      connection.checkNotInCallback("close the factory");
    }
    synchronized (this) {
      closed = true;
    }
    // Not under the lock: a listener that is being waited for may be asking for a connection.
    for (DunlinConnection connection : open) {
      connection.close();
    }
    synchronized (this) {
      if (shared != null) {
        shared.release();
        shared = null;
      }
    }
  }
}
