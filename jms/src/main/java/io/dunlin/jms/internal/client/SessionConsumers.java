package io.dunlin.jms.internal.client;

import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.QueueReceiver;
import jakarta.jms.QueueSession;
import jakarta.jms.Topic;
import jakarta.jms.TopicSession;
import jakarta.jms.TopicSubscriber;
import org.jspecify.annotations.Nullable;

/**
 * The many ways to create a consumer or a browser. A closed session or the wrong domain is refused
 * first, then a bad destination, a bad selector and a missing client id.
 */
abstract class SessionConsumers extends SessionRefusals implements TopicSession, QueueSession {
  abstract void checkOpenFor(Domain needed) throws IllegalStateException;

  abstract @Nullable String clientId();

  abstract DunlinConsumer consume(Source source) throws JMSException;

  abstract QueueBrowser browse(Source source) throws JMSException;

  @Override
  public final DunlinConsumer createConsumer(Destination destination) throws JMSException {
    return createConsumer(destination, null, false);
  }

  @Override
  public final DunlinConsumer createConsumer(Destination destination, @Nullable String selector)
      throws JMSException {
    return createConsumer(destination, selector, false);
  }

  @Override
  public final DunlinConsumer createConsumer(
      Destination destination, @Nullable String selector, boolean noLocal) throws JMSException {
    checkOpen();
    return consume(Source.of(destination, selector, noLocal));
  }

  @Override
  public final QueueReceiver createReceiver(Queue queue) throws JMSException {
    return createConsumer(queue);
  }

  @Override
  public final QueueReceiver createReceiver(Queue queue, @Nullable String selector)
      throws JMSException {
    return createConsumer(queue, selector);
  }

  @Override
  public final TopicSubscriber createSubscriber(Topic topic) throws JMSException {
    return createConsumer(topic);
  }

  @Override
  public final TopicSubscriber createSubscriber(
      Topic topic, @Nullable String selector, boolean noLocal) throws JMSException {
    return createConsumer(topic, selector, noLocal);
  }

  @Override
  public final TopicSubscriber createDurableSubscriber(Topic topic, String name)
      throws JMSException {
    return createDurableSubscriber(topic, name, null, false);
  }

  @Override
  public final TopicSubscriber createDurableSubscriber(
      Topic topic, String name, @Nullable String selector, boolean noLocal) throws JMSException {
    return subscribe(Source.Named.DURABLE, topic, name, selector, noLocal);
  }

  @Override
  public final MessageConsumer createDurableConsumer(Topic topic, String name) throws JMSException {
    return createDurableSubscriber(topic, name);
  }

  @Override
  public final MessageConsumer createDurableConsumer(
      Topic topic, String name, @Nullable String selector, boolean noLocal) throws JMSException {
    return createDurableSubscriber(topic, name, selector, noLocal);
  }

  @Override
  public final MessageConsumer createSharedConsumer(Topic topic, String name) throws JMSException {
    return createSharedConsumer(topic, name, null);
  }

  @Override
  public final MessageConsumer createSharedConsumer(
      Topic topic, String name, @Nullable String selector) throws JMSException {
    return subscribe(Source.Named.SHARED, topic, name, selector, false);
  }

  @Override
  public final MessageConsumer createSharedDurableConsumer(Topic topic, String name)
      throws JMSException {
    return createSharedDurableConsumer(topic, name, null);
  }

  @Override
  public final MessageConsumer createSharedDurableConsumer(
      Topic topic, String name, @Nullable String selector) throws JMSException {
    return subscribe(Source.Named.SHARED_DURABLE, topic, name, selector, false);
  }

  @Override
  public final QueueBrowser createBrowser(Queue queue) throws JMSException {
    return createBrowser(queue, null);
  }

  @Override
  public final QueueBrowser createBrowser(Queue queue, @Nullable String selector)
      throws JMSException {
    checkOpenFor(Domain.QUEUES);
    return browse(Source.of(queue, selector, false));
  }

  private DunlinConsumer subscribe(
      Source.Named kind, Topic topic, String name, @Nullable String selector, boolean noLocal)
      throws JMSException {
    checkOpenFor(Domain.TOPICS);
    return consume(Source.of(topic, selector, noLocal).through(kind, clientId(), name));
  }
}
