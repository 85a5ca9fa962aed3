package io.dunlin.jms.internal.client;

import io.dunlin.core.wire.MalformedException;
import io.dunlin.jms.internal.Failures;
import io.dunlin.jms.internal.destination.Destinations;
import io.dunlin.jms.internal.message.DunlinMessage;
import io.dunlin.jms.internal.message.MessageDecoder;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import jakarta.jms.TopicSubscriber;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ties a session's sends ({@link Outbox}) and receives ({@link Deliveries}) together. */
public final class DunlinSession extends SessionRefusals {
  private static final Logger LOG = LoggerFactory.getLogger(DunlinSession.class);

  final DunlinConnection connection;
  final Outbox outbox;
  final Deliveries deliveries;
  final ListenerLoop listenerLoop;
  final Callbacks completions = new Callbacks("dunlin-jms-completion");

  private final int mode;
  private final Domain domain;
  private final MessageDecoder decoder;
  private volatile boolean closed;

  DunlinSession(DunlinConnection connection, int mode, Domain domain) throws JMSException {
    this.connection = connection;
    this.mode = checkMode(mode);
    this.domain = domain;
    outbox = new Outbox(connection, mode == SESSION_TRANSACTED);
    deliveries =
        new Deliveries(
            new Unacknowledged(acknowledgesAutomatically(), connection.settings.sessionLimitBytes));
    listenerLoop = new ListenerLoop(this, deliveries);
    decoder = new MessageDecoder(connection.settings.allowList, this::acknowledge);
  }

  public static int checkMode(int mode) throws JMSException {
    if (mode < SESSION_TRANSACTED || mode > DUPS_OK_ACKNOWLEDGE) {
      throw new JMSException(mode + " is not a session mode; use a constant of Session");
    }
    return mode;
  }

  @Override
  public TopicPublisher createProducer(@Nullable Destination destination) throws JMSException {
    checkOpen();
    return new DunlinProducer(this, destination);
  }

  @Override
  public TopicPublisher createPublisher(@Nullable Topic topic) throws JMSException {
    return createProducer(topic);
  }

  @Override
  public DunlinConsumer createConsumer(Destination destination) throws JMSException {
    return createConsumer(destination, null, false);
  }

  @Override
  public DunlinConsumer createConsumer(Destination destination, @Nullable String selector)
      throws JMSException {
    return createConsumer(destination, selector, false);
  }

  @Override
  public DunlinConsumer createConsumer(
      Destination destination, @Nullable String selector, boolean noLocal) throws JMSException {
    checkOpen();
    DunlinConsumer consumer = new DunlinConsumer(this, destination, selector, noLocal);
    deliveries.add(consumer);
    return consumer;
  }

  @Override
  public TopicSubscriber createSubscriber(Topic topic) throws JMSException {
    return createConsumer(topic);
  }

  @Override
  public TopicSubscriber createSubscriber(Topic topic, @Nullable String selector, boolean noLocal)
      throws JMSException {
    return createConsumer(topic, selector, noLocal);
  }

  @Override
  public Topic createTopic(@Nullable String name) throws JMSException {
    checkOpenFor(Domain.TOPICS);
    return Destinations.topic(Destinations.requireName(name));
  }

  @Override
  public Queue createQueue(@Nullable String name) throws JMSException {
    checkOpenFor(Domain.QUEUES);
    return Destinations.queue(Destinations.requireName(name));
  }

  @Override
  public TemporaryTopic createTemporaryTopic() throws JMSException {
    checkOpenFor(Domain.TOPICS);
    return connection.temporaryTopics.create();
  }

  @Override
  public boolean getTransacted() throws JMSException {
    return getAcknowledgeMode() == SESSION_TRANSACTED;
  }

  @Override
  public int getAcknowledgeMode() throws JMSException {
    checkOpen();
    return mode;
  }

  public void acknowledge() throws JMSException {
    if (getAcknowledgeMode() == CLIENT_ACKNOWLEDGE) {
      deliveries.acknowledge();
    }
  }

  @Override
  public void recover() throws JMSException {
    if (getTransacted()) {
      throw new IllegalStateException("a transacted session cannot recover; call rollback");
    }
    deliveries.recover();
  }

  @Override
  public void commit() throws JMSException {
    prepareTo("commit");
    outbox.commit();
    deliveries.acknowledge();
  }

  @Override
  public void rollback() throws JMSException {
    prepareTo("roll back");
    outbox.rollback();
    deliveries.recover();
  }

  @Override
  public void close() throws JMSException {
    if (closed) {
      return;
    }
    checkNotInCallback("close its own session");
    deliveries.halt();
    awaitCallbacks();
    closed = true;
    deliveries.closeAll();
    outbox.close();
    connection.onClosed(this);
  }

  /** After a halt, waits for a running listener, and then for the sends that it may have made. */
  void awaitCallbacks() {
    deliveries.awaitPaused();
    completions.awaitIdle();
  }

  void awaitCompletions(String action) throws IllegalStateException {
    checkNotInCompletion(action);
    completions.awaitIdle();
  }

  void checkNotInCallback(String action) throws IllegalStateException {
    checkNotInListener(action);
    checkNotInCompletion(action);
  }

  void checkNotInListener(String action) throws IllegalStateException {
    if (listenerLoop.isCurrentThread()) {
      throw new IllegalStateException(
          "a MessageListener cannot " + action + "; use another thread");
    }
  }

  boolean acknowledgesAutomatically() {
    return mode == AUTO_ACKNOWLEDGE || mode == DUPS_OK_ACKNOWLEDGE;
  }

  /** Null, with a warning, for a body that no correct sender writes. */
  @Nullable DunlinMessage decode(Incoming incoming) {
    try {
      return incoming.decode(decoder);
    } catch (MalformedException e) {
      LOG.warn("dropped {}, whose body is not in Dunlin's format: {}", incoming, e.getMessage());
      return null;
    }
  }

  @Override
  void checkOpen() throws IllegalStateException {
    if (closed) {
      throw Failures.closed("session");
    }
  }

  @Override
  void checkOpenFor(Domain needed) throws IllegalStateException {
    checkOpen();
    domain.require(needed);
  }

  private void prepareTo(String action) throws JMSException {
    if (!getTransacted()) {
      throw new IllegalStateException("only a transacted session can " + action);
    }
    awaitCompletions(action);
  }

  private void checkNotInCompletion(String action) throws IllegalStateException {
    if (completions.isCurrentThread()) {
      throw new IllegalStateException(
          "a CompletionListener cannot " + action + "; use another thread");
    }
  }
}
