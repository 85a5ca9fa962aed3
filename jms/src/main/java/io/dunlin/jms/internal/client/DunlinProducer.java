package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import io.dunlin.jms.internal.destination.Destinations;
import io.dunlin.jms.internal.message.DunlinMessage;
import io.dunlin.jms.internal.message.ForeignMessages;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import org.jspecify.annotations.Nullable;

/** The many ways to call send, all of which end in the session's {@link Outbox}. */
final class DunlinProducer extends ProducerSettings implements TopicPublisher {
  private final DunlinSession session;
  private final @Nullable Destination destination;
  private volatile boolean closed;

  DunlinProducer(DunlinSession session, @Nullable Destination destination) throws JMSException {
    this.session = session;
    this.destination = destination;
    if (destination != null) {
      session.outbox.open(destination, Message.DEFAULT_PRIORITY);
    }
  }

  @Override
  public void send(Message message) throws JMSException {
    send(message, deliveryMode, priority, ttlMillis);
  }

  @Override
  public void send(Message message, int deliveryMode, int priority, long ttlMillis)
      throws JMSException {
    sendTo(own(), message, deliveryMode, priority, ttlMillis);
  }

  @Override
  public void send(Destination to, Message message) throws JMSException {
    send(to, message, deliveryMode, priority, ttlMillis);
  }

  @Override
  public void send(Destination to, Message message, int deliveryMode, int priority, long ttlMillis)
      throws JMSException {
    sendTo(given(to), message, deliveryMode, priority, ttlMillis);
  }

  @Override
  public void send(Message message, CompletionListener listener) throws JMSException {
    send(message, deliveryMode, priority, ttlMillis, listener);
  }

  @Override
  public void send(
      Message message, int deliveryMode, int priority, long ttlMillis, CompletionListener listener)
      throws JMSException {
    sendAsync(own(), message, deliveryMode, priority, ttlMillis, listener);
  }

  @Override
  public void send(Destination to, Message message, CompletionListener listener)
      throws JMSException {
    send(to, message, deliveryMode, priority, ttlMillis, listener);
  }

  @Override
  public void send(
      Destination to,
      Message message,
      int deliveryMode,
      int priority,
      long ttlMillis,
      CompletionListener listener)
      throws JMSException {
    sendAsync(given(to), message, deliveryMode, priority, ttlMillis, listener);
  }

  @Override
  public void publish(Message message) throws JMSException {
    send(message);
  }

  @Override
  public void publish(Message message, int deliveryMode, int priority, long ttlMillis)
      throws JMSException {
    send(message, deliveryMode, priority, ttlMillis);
  }

  @Override
  public void publish(Topic to, Message message) throws JMSException {
    send(to, message);
  }

  @Override
  public void publish(Topic to, Message message, int deliveryMode, int priority, long ttlMillis)
      throws JMSException {
    send(to, message, deliveryMode, priority, ttlMillis);
  }

  @Override
  public @Nullable Destination getDestination() throws JMSException {
    checkOpen();
    return destination;
  }

  @Override
  public @Nullable Topic getTopic() throws JMSException {
    return (Topic) getDestination();
  }

  @Override
  public void close() throws JMSException {
    session.awaitCompletions("close its own producer");
    closed = true;
  }

  @Override
  void checkOpen() throws IllegalStateException {
    session.checkOpen();
    if (closed) {
      throw Failures.closed("producer");
    }
  }

  private Destination own() throws JMSException {
    checkOpen();
    if (destination == null) {
      throw new UnsupportedOperationException("this producer has no destination; pass one to send");
    }
    return destination;
  }

  private Destination given(@Nullable Destination to) throws JMSException {
    checkOpen();
    if (to == null) {
      throw Destinations.invalid(null);
    }
    if (destination != null) {
      throw new UnsupportedOperationException(
          "this producer has a destination of its own; create one with null to name another");
    }
    return to;
  }

  /** A send waits for nothing once the node has the message, so only the callback is deferred. */
  private void sendAsync(
      Destination to,
      Message message,
      int deliveryMode,
      int priority,
      long ttlMillis,
      @Nullable CompletionListener listener)
      throws JMSException {
    if (listener == null) {
      throw new IllegalArgumentException("an asynchronous send needs a CompletionListener");
    }
    int bytes = sendTo(to, message, deliveryMode, priority, ttlMillis);
    session.completions.submit(
        () -> listener.onCompletion(message), bytes, session.connection.settings.sessionLimitBytes);
  }

  /** Returns the size of the encoded message. */
  private int sendTo(
      Destination to, @Nullable Message message, int deliveryMode, int priority, long ttlMillis)
      throws JMSException {
    SendOptions options =
        new SendOptions(
            SendOptions.checkDeliveryMode(deliveryMode),
            SendOptions.checkPriority(priority),
            SendOptions.bounded(ttlMillis),
            SendOptions.bounded(delayMillis),
            withoutId);
    if (message instanceof DunlinMessage own) {
      return session.outbox.send(to, own, options);
    }
    if (message == null) {
      throw Failures.noMessage();
    }
    DunlinMessage copy = ForeignMessages.copy(message);
    int bytes = session.outbox.send(to, copy, options);
    ForeignMessages.reportSent(copy, message);
    return bytes;
  }
}
