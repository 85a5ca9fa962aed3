package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueConnection;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Topic;
import jakarta.jms.TopicConnection;

/** The part of a connection that is optional (chapter 11), and that Dunlin does not have. */
abstract class ConnectionRefusals implements TopicConnection, QueueConnection {
  abstract void checkOpen() throws IllegalStateException;

  abstract void checkOpenFor(Domain needed) throws IllegalStateException;

  @Override
  public final ConnectionConsumer createConnectionConsumer(
      Destination destination, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw refusal();
  }

  @Override
  public final ConnectionConsumer createConnectionConsumer(
      Topic destination, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw refusal();
  }

  @Override
  public final ConnectionConsumer createConnectionConsumer(
      Queue destination, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw refusal();
  }

  @Override
  public final ConnectionConsumer createSharedConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw refusalForTopics();
  }

  @Override
  public final ConnectionConsumer createDurableConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw refusalForTopics();
  }

  @Override
  public final ConnectionConsumer createSharedDurableConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw refusalForTopics();
  }

  private JMSException refusal() throws IllegalStateException {
    checkOpen();
    return Failures.noServerFacilities();
  }

  private JMSException refusalForTopics() throws IllegalStateException {
    checkOpenFor(Domain.TOPICS);
    return Failures.noServerFacilities();
  }
}
