package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import io.dunlin.jms.internal.destination.TemporaryDestinations;
import io.dunlin.node.Node;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.ExceptionListener;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TopicSession;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A group of sessions on a node. It holds no socket, so it is cheap to open and close. */
public final class DunlinConnection extends ConnectionRefusals {
  final SharedNode shared;
  final Node node;
  final ConnectionSettings settings;
  final MessageIds messageIds = new MessageIds();
  final TemporaryDestinations temporaries;
  final ClientId clientId;

  private final SharedNode.Run run;
  private final Domain domain;
  private final Consumer<DunlinConnection> onClosed;
  private final Set<DunlinSession> sessions = ConcurrentHashMap.newKeySet();
  private final Callbacks reports = new Callbacks("dunlin-jms-exception");
  private volatile @Nullable ExceptionListener exceptionListener;
  private boolean started;
  private boolean closing;
  private volatile boolean closed;

  DunlinConnection(
      SharedNode shared,
      ConnectionSettings settings,
      Domain domain,
      Consumer<DunlinConnection> onClosed)
      throws JMSException {
    this.shared = shared;
    run = shared.running();
    node = run.node();
    this.settings = settings;
    this.domain = domain;
    this.onClosed = onClosed;
    temporaries = new TemporaryDestinations(node);
    clientId = new ClientId(node);
    if (settings.clientId != null) {
      clientId.set(settings.clientId);
    }
    shared.connections.add(this);
  }

  @Override
  public DunlinSession createSession() throws JMSException {
    return createSession(Session.AUTO_ACKNOWLEDGE);
  }

  @Override
  public DunlinSession createSession(int mode) throws JMSException {
    return open(mode, Domain.BOTH);
  }

  @Override
  public Session createSession(boolean transacted, int mode) throws JMSException {
    return createSession(modeOf(transacted, mode));
  }

  @Override
  public TopicSession createTopicSession(boolean transacted, int mode) throws JMSException {
    return open(modeOf(transacted, mode), Domain.TOPICS);
  }

  @Override
  public QueueSession createQueueSession(boolean transacted, int mode) throws JMSException {
    return open(modeOf(transacted, mode), Domain.QUEUES);
  }

  @Override
  public @Nullable String getClientID() throws JMSException {
    checkOpen();
    return clientId.get();
  }

  @Override
  public synchronized void setClientID(@Nullable String id) throws JMSException {
    checkOpen();
    clientId.set(id);
  }

  @Override
  public ConnectionMetaData getMetaData() throws JMSException {
    checkOpen();
    return MetaData.INSTANCE;
  }

  @Override
  public @Nullable ExceptionListener getExceptionListener() throws JMSException {
    checkOpen();
    return exceptionListener;
  }

  @Override
  public void setExceptionListener(@Nullable ExceptionListener listener) throws JMSException {
    checkOpen();
    exceptionListener = listener;
  }

  @Override
  public void start() throws JMSException {
    setStarted(true);
  }

  @Override
  public void stop() throws JMSException {
    for (DunlinSession session : sessions) {
      session.checkNotInListener("stop its own connection");
    }
    setStarted(false);
    sessions.forEach(session -> session.deliveries.awaitPaused());
  }

  @Override
  public void close() throws JMSException {
    checkNotInCallback("close its own connection");
    synchronized (this) {
      closing = true;
      sessions.forEach(session -> session.deliveries.halt());
    }
    // Running listeners keep the use of every session until the last has returned (section 6.1.8).
    sessions.forEach(DunlinSession::awaitCallbacks);
    synchronized (this) {
      closed = true;
    }
    for (DunlinSession session : sessions) {
      session.close();
    }
    temporaries.deleteAll();
    clientId.release();
    shared.connections.remove(this);
    onClosed.accept(this);
  }

  /** Tells the exception listener, on a thread of its own, so that it may close this connection. */
  void report(JMSException failure) {
    ExceptionListener listener = exceptionListener;
    if (listener != null) {
      reports.offer(() -> listener.onException(failure));
    }
  }

  /** After a fault, waits until the thread that tells the exception listener keeps the JVM up. */
  void awaitFaultReport() {
    run.ended().join();
  }

  void onClosed(DunlinSession session) {
    sessions.remove(session);
  }

  void checkNotInCallback(String action) throws IllegalStateException {
    for (DunlinSession session : sessions) {
      session.checkNotInCallback(action);
    }
  }

  @Override
  void checkOpenFor(Domain needed) throws IllegalStateException {
    checkOpen();
    domain.require(needed);
  }

  private synchronized DunlinSession open(int mode, Domain sessionDomain) throws JMSException {
    checkOpen();
    clientId.fix();
    DunlinSession session = new DunlinSession(this, mode, sessionDomain);
    session.deliveries.setStarted(started && !closing);
    sessions.add(session);
    return session;
  }

  private synchronized void setStarted(boolean started) throws JMSException {
    checkOpen();
    clientId.fix();
    this.started = started;
    sessions.forEach(session -> session.deliveries.setStarted(started && !closing));
  }

  @Override
  void checkOpen() throws IllegalStateException {
    if (closed) {
      throw Failures.closed("connection");
    }
  }

  /** Much code passes 0 for a mode that it does not care about. */
  private static int modeOf(boolean transacted, int mode) {
    if (transacted) {
      return Session.SESSION_TRANSACTED;
    }
    return mode == Session.SESSION_TRANSACTED ? Session.AUTO_ACKNOWLEDGE : mode;
  }
}
