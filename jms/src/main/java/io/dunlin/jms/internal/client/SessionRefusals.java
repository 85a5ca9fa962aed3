package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.QueueReceiver;
import jakarta.jms.QueueSender;
import jakarta.jms.QueueSession;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.Topic;
import jakarta.jms.TopicSession;
import jakarta.jms.TopicSubscriber;
import org.jspecify.annotations.Nullable;

/**
 * The part of a session that Dunlin does not have. A closed session or the wrong domain is refused
 * first, as the specification asks.
 */
abstract class SessionRefusals extends SessionMessages implements TopicSession, QueueSession {
  abstract void checkOpenFor(Domain needed) throws IllegalStateException;

  @Override
  public final QueueReceiver createReceiver(Queue queue) throws JMSException {
    throw noQueues();
  }

  @Override
  public final QueueReceiver createReceiver(Queue queue, String selector) throws JMSException {
    throw noQueues();
  }

  @Override
  public final QueueSender createSender(Queue queue) throws JMSException {
    throw noQueues();
  }

  @Override
  public final QueueBrowser createBrowser(Queue queue) throws JMSException {
    throw noQueues();
  }

  @Override
  public final QueueBrowser createBrowser(Queue queue, String selector) throws JMSException {
    throw noQueues();
  }

  @Override
  public final TemporaryQueue createTemporaryQueue() throws JMSException {
    throw noQueues();
  }

  @Override
  public final TopicSubscriber createDurableSubscriber(Topic topic, String name)
      throws JMSException {
    throw noNamedSubscriptions();
  }

  @Override
  public final TopicSubscriber createDurableSubscriber(
      Topic topic, String name, String selector, boolean noLocal) throws JMSException {
    throw noNamedSubscriptions();
  }

  @Override
  public final MessageConsumer createDurableConsumer(Topic topic, String name) throws JMSException {
    throw noNamedSubscriptions();
  }

  @Override
  public final MessageConsumer createDurableConsumer(
      Topic topic, String name, String selector, boolean noLocal) throws JMSException {
    throw noNamedSubscriptions();
  }

  @Override
  public final MessageConsumer createSharedConsumer(Topic topic, String name) throws JMSException {
    throw noNamedSubscriptions();
  }

  @Override
  public final MessageConsumer createSharedConsumer(Topic topic, String name, String selector)
      throws JMSException {
    throw noNamedSubscriptions();
  }

  @Override
  public final MessageConsumer createSharedDurableConsumer(Topic topic, String name)
      throws JMSException {
    throw noNamedSubscriptions();
  }

  @Override
  public final MessageConsumer createSharedDurableConsumer(
      Topic topic, String name, String selector) throws JMSException {
    throw noNamedSubscriptions();
  }

  @Override
  public final void unsubscribe(String name) throws JMSException {
    checkOpenFor(Domain.TOPICS);
    throw new InvalidDestinationException(
        "there is no durable subscription '" + name + "'; Dunlin does not support them yet");
  }

  @Override
  public final @Nullable MessageListener getMessageListener() throws JMSException {
    checkOpen();
    return null;
  }

  @Override
  public final void setMessageListener(MessageListener listener) throws JMSException {
    checkOpen();
    throw Failures.noServerFacilities();
  }

  @Override
  public final void run() {
    throw new JMSRuntimeException(Failures.noServerFacilities().getMessage());
  }

  private JMSException noQueues() throws IllegalStateException {
    checkOpenFor(Domain.QUEUES);
    return Failures.noQueues();
  }

  private JMSException noNamedSubscriptions() throws IllegalStateException {
    checkOpenFor(Domain.TOPICS);
    return Failures.noNamedSubscriptions();
  }
}
