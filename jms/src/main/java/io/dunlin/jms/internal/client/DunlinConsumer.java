package io.dunlin.jms.internal.client;

import io.dunlin.core.message.Selector;
import io.dunlin.core.message.SelectorException;
import io.dunlin.jms.internal.Failures;
import io.dunlin.jms.internal.destination.Destinations;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageListener;
import jakarta.jms.Topic;
import jakarta.jms.TopicSubscriber;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A consumer's API. {@link Deliveries} guards its state and does the work. */
public final class DunlinConsumer implements TopicSubscriber {
  /** A timeout that does not wait, as 0 means for ever. */
  public static final long NO_WAIT = -1;

  final Feed feed;
  volatile boolean closed;
  volatile @Nullable MessageListener listener;
  int blockedReceives;

  private final DunlinSession session;
  private final Topic topic;
  private final @Nullable Selector selector;
  private final boolean noLocal;

  DunlinConsumer(
      DunlinSession session,
      Destination destination,
      @Nullable String selectorText,
      boolean noLocal)
      throws JMSException {
    this.session = session;
    this.noLocal = noLocal;
    String pattern = Destinations.topicName(destination);
    topic = (Topic) destination;
    try {
      selector =
          selectorText == null || selectorText.isBlank() ? null : Selector.parse(selectorText);
    } catch (SelectorException e) {
      throw Failures.caused(new InvalidSelectorException(e.getMessage()), e);
    }
    feed = new TopicFeed(session.connection, pattern, selector, noLocal, session.deliveries.signal);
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
      Message message = session.decode(next);
      if (message != null) {
        return message;
      }
    }
    return null;
  }

  /** Section 8.6. */
  public <T> @Nullable T receiveBody(Class<T> type, long timeoutMillis) throws JMSException {
    for (Incoming next = take(timeoutMillis); next != null; next = take(timeoutMillis)) {
      Message message = session.decode(next);
      if (message != null) {
        return bodyOf(message, type, next);
      }
    }
    return null;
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
    return selector == null ? null : selector.toString();
  }

  @Override
  public Topic getTopic() throws JMSException {
    checkOpen();
    return topic;
  }

  @Override
  public boolean getNoLocal() throws JMSException {
    checkOpen();
    return noLocal;
  }

  @Override
  public void close() {
    session.deliveries.close(this, session.listenerLoop.isCurrentThread());
  }

  private void checkOpen() throws IllegalStateException {
    if (closed) {
      throw Failures.closed("consumer");
    }
  }
}
