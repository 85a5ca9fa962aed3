package io.dunlin.jms.internal.simplified;

import io.dunlin.jms.internal.Failures;
import io.dunlin.jms.internal.client.DunlinConnection;
import io.dunlin.jms.internal.client.DunlinSession;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A session, and a share in a connection that closes with its last context. */
public final class DunlinContext extends ContextSession {
  private final DunlinConnection connection;

  /** The open contexts on the connection. It is also their lock. */
  private final Set<DunlinContext> siblings;

  private final int mode;

  /** Made on first use, since that is when it becomes too late to set the client id. */
  private volatile @Nullable DunlinSession session;

  private volatile boolean autoStart = true;
  private volatile boolean closed;

  /** The mode has passed {@link DunlinSession#checkMode}. */
  public DunlinContext(DunlinConnection connection, int mode) {
    this(connection, new HashSet<>(), mode);
  }

  private DunlinContext(DunlinConnection connection, Set<DunlinContext> siblings, int mode) {
    this.connection = connection;
    this.siblings = siblings;
    this.mode = mode;
    siblings.add(this);
  }

  @Override
  public JMSContext createContext(int sessionMode) {
    synchronized (siblings) {
      return Unchecked.get(
          () -> new DunlinContext(connection(), siblings, DunlinSession.checkMode(sessionMode)));
    }
  }

  @Override
  public @Nullable String getClientID() {
    return Unchecked.getOrNull(() -> connection().getClientID());
  }

  @Override
  public void setClientID(String id) {
    Unchecked.run(() -> connection().setClientID(id));
  }

  @Override
  public ConnectionMetaData getMetaData() {
    return Unchecked.get(() -> connection().getMetaData());
  }

  @Override
  public @Nullable ExceptionListener getExceptionListener() {
    return Unchecked.getOrNull(() -> connection().getExceptionListener());
  }

  @Override
  public void setExceptionListener(ExceptionListener listener) {
    Unchecked.run(() -> connection().setExceptionListener(listener));
  }

  @Override
  public void start() {
    Unchecked.run(() -> connection().start());
  }

  @Override
  public void stop() {
    Unchecked.run(() -> connection().stop());
  }

  @Override
  public void setAutoStart(boolean autoStart) {
    Unchecked.run(this::connection);
    this.autoStart = autoStart;
  }

  @Override
  public boolean getAutoStart() {
    Unchecked.run(this::connection);
    return autoStart;
  }

  @Override
  public void close() {
    DunlinSession own = session;
    if (own != null) {
      Unchecked.run(own::close);
    }
    boolean last;
    synchronized (siblings) {
      closed = true;
      last = siblings.remove(this) && siblings.isEmpty();
    }
    if (last) {
      Unchecked.run(connection::close);
    }
  }

  @Override
  DunlinSession session() throws JMSException {
    DunlinSession own = session;
    if (own == null) {
      own = connection().createSession(mode);
      session = own;
    }
    return own;
  }

  @Override
  void onConsumerCreated() throws JMSException {
    if (autoStart) {
      connection.start();
    }
  }

  private DunlinConnection connection() throws JMSException {
    if (closed) {
      throw Failures.closed("context");
    }
    return connection;
  }
}
