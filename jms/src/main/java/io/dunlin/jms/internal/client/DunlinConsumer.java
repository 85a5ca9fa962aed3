package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import io.dunlin.jms.internal.destination.Destinations;
import io.dunlin.jms.internal.destination.TemporaryDestinations;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.QueueReceiver;
import jakarta.jms.Topic;
import jakarta.jms.TopicSubscriber;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A consumer's API. {@link Deliveries} guards its state and does the work. */
public final class DunlinConsumer implements TopicSubscriber, QueueReceiver {
  /** A timeout that does not wait, as 0 means for ever. */
  public static final long NO_WAIT = -1;

  final Feed feed;
  volatile boolean closed;
  volatile @Nullable MessageListener listener;

  /** How many calls of receive a close must wait for. */
  int receiving;

  /** Some owner has been waited for in vain, and has still not answered. */
  boolean answerOverdue;

  private final DunlinSession session;
  private final Source source;

  DunlinConsumer(DunlinSession session, Source source) throws JMSException {
    this.session = session;
    this.source = source;
    TemporaryDestinations temporaries = session.connection.temporaries;
    temporaries.addConsumer(source.name(), this);
    try {
      feed = source.open(session.connection, session.deliveries.signal);
    } catch (JMSException | RuntimeException e) {
      temporaries.removeConsumer(source.name(), this);
      throw e;
    }
  }

  @Override
  public @Nullable Message receive() throws JMSException {
    return receive(0);
  }

  @Override
  public @Nullable Message receiveNoWait() throws JMSException {
    return receive(NO_WAIT);
  }

  @Override
  public @Nullable Message receive(long timeoutMillis) throws JMSException {
    for (Incoming next = take(timeoutMillis); next != null; next = take(timeoutMillis)) {
      try {
        Message message = decode(next);
        if (message != null) {
          return message;
        }
      } finally {
        session.deliveries.endReceive(this, next);
      }
    }
    return null;
  }

  /** Section 8.6. */
  public <T> @Nullable T receiveBody(Class<T> type, long timeoutMillis) throws JMSException {
    for (Incoming next = take(timeoutMillis); next != null; next = take(timeoutMillis)) {
      try {
        Message message = decode(next);
        if (message != null) {
          return bodyOf(message, type, next);
        }
      } finally {
        session.deliveries.endReceive(this, next);
      }
    }
    return null;
  }

  /** A message too large for the heap has not been received, and must not be acknowledged. */
  private @Nullable Message decode(Incoming incoming) {
    try {
      return session.decode(incoming);
    } catch (OutOfMemoryError e) {
      session.deliveries.refuse(incoming);
      throw e;
    }
  }

  private <T> T bodyOf(Message message, Class<T> type, Incoming incoming) throws JMSException {
    try {
      T body = message.getBody(type);
      if (body == null) {
        throw new MessageFormatException("the message has no body; take it with receive");
      }
      return body;
    } catch (MessageFormatException e) {
      session.deliveries.retract(incoming);
      throw e;
    } catch (RuntimeException | Error e) {
      session.deliveries.refuse(incoming);
      throw e;
    }
  }

  private @Nullable Incoming take(long timeoutMillis) throws JMSException {
    checkOpen();
    if (listener != null) {
      throw new IllegalStateException("this consumer has a listener; set that to null to receive");
    }
    return session.deliveries.receive(
        this, timeoutMillis == 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(timeoutMillis));
  }

  @Override
  public void setMessageListener(@Nullable MessageListener listener) throws JMSException {
    checkOpen();
    this.listener = listener;
    if (listener == null) {
      session.deliveries.pause(this);
    }
    session.listenerLoop.onListenerChanged();
  }

  @Override
  public @Nullable MessageListener getMessageListener() throws JMSException {
    checkOpen();
    return listener;
  }

  @Override
  public @Nullable String getMessageSelector() throws JMSException {
    checkOpen();
    return source.selectorOrNull();
  }

  @Override
  public Topic getTopic() throws JMSException {
    checkOpen();
    return Destinations.as(Topic.class, source.destination());
  }

  @Override
  public Queue getQueue() throws JMSException {
    checkOpen();
    return Destinations.as(Queue.class, source.destination());
  }

  @Override
  public boolean getNoLocal() throws JMSException {
    checkOpen();
    return source.noLocal();
  }

  @Override
  public void close() {
    session.deliveries.close(this, session.listenerLoop.isCurrentThread());
    session.settlement.flush();
  }

  void release() {
    feed.close();
    session.connection.temporaries.removeConsumer(source.name(), this);
  }

  private void checkOpen() throws IllegalStateException {
    if (closed) {
      throw Failures.closed("consumer");
    }
  }
}
