package io.dunlin.jms.internal.simplified;

import io.dunlin.jms.internal.client.DunlinConsumer;
import io.dunlin.jms.internal.client.DunlinSession;
import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.io.Serializable;

/** The methods of a context that belong to its session. */
abstract class ContextSession implements JMSContext {
  abstract DunlinSession session() throws JMSException;

  abstract void onConsumerCreated() throws JMSException;

  private JMSConsumer consumer(Unchecked.Call<MessageConsumer> creation) {
    DunlinConsumer consumer = (DunlinConsumer) Unchecked.get(creation);
    Unchecked.run(this::onConsumerCreated);
    return new ContextConsumer(consumer);
  }

  @Override
  public final JMSProducer createProducer() {
    return new ContextProducer(Unchecked.get(() -> session().createProducer(null)));
  }

  @Override
  public final JMSConsumer createConsumer(Destination destination) {
    return consumer(() -> session().createConsumer(destination));
  }

  @Override
  public final JMSConsumer createConsumer(Destination destination, String selector) {
    return consumer(() -> session().createConsumer(destination, selector));
  }

  @Override
  public final JMSConsumer createConsumer(
      Destination destination, String selector, boolean noLocal) {
    return consumer(() -> session().createConsumer(destination, selector, noLocal));
  }

  @Override
  public final JMSConsumer createDurableConsumer(Topic topic, String name) {
    return consumer(() -> session().createDurableConsumer(topic, name));
  }

  @Override
  public final JMSConsumer createDurableConsumer(
      Topic topic, String name, String selector, boolean noLocal) {
    return consumer(() -> session().createDurableConsumer(topic, name, selector, noLocal));
  }

  @Override
  public final JMSConsumer createSharedConsumer(Topic topic, String name) {
    return consumer(() -> session().createSharedConsumer(topic, name));
  }

  @Override
  public final JMSConsumer createSharedConsumer(Topic topic, String name, String selector) {
    return consumer(() -> session().createSharedConsumer(topic, name, selector));
  }

  @Override
  public final JMSConsumer createSharedDurableConsumer(Topic topic, String name) {
    return consumer(() -> session().createSharedDurableConsumer(topic, name));
  }

  @Override
  public final JMSConsumer createSharedDurableConsumer(Topic topic, String name, String selector) {
    return consumer(() -> session().createSharedDurableConsumer(topic, name, selector));
  }

  @Override
  public final Message createMessage() {
    return Unchecked.get(() -> session().createMessage());
  }

  @Override
  public final TextMessage createTextMessage() {
    return Unchecked.get(() -> session().createTextMessage());
  }

  @Override
  public final TextMessage createTextMessage(String text) {
    return Unchecked.get(() -> session().createTextMessage(text));
  }

  @Override
  public final BytesMessage createBytesMessage() {
    return Unchecked.get(() -> session().createBytesMessage());
  }

  @Override
  public final MapMessage createMapMessage() {
    return Unchecked.get(() -> session().createMapMessage());
  }

  @Override
  public final StreamMessage createStreamMessage() {
    return Unchecked.get(() -> session().createStreamMessage());
  }

  @Override
  public final ObjectMessage createObjectMessage() {
    return Unchecked.get(() -> session().createObjectMessage());
  }

  @Override
  public final ObjectMessage createObjectMessage(Serializable object) {
    return Unchecked.get(() -> session().createObjectMessage(object));
  }

  @Override
  public final Topic createTopic(String name) {
    return Unchecked.get(() -> session().createTopic(name));
  }

  @Override
  public final Queue createQueue(String name) {
    return Unchecked.get(() -> session().createQueue(name));
  }

  @Override
  public final TemporaryTopic createTemporaryTopic() {
    return Unchecked.get(() -> session().createTemporaryTopic());
  }

  @Override
  public final TemporaryQueue createTemporaryQueue() {
    return Unchecked.get(() -> session().createTemporaryQueue());
  }

  @Override
  public final QueueBrowser createBrowser(Queue queue) {
    return Unchecked.get(() -> session().createBrowser(queue));
  }

  @Override
  public final QueueBrowser createBrowser(Queue queue, String selector) {
    return Unchecked.get(() -> session().createBrowser(queue, selector));
  }

  @Override
  public final void unsubscribe(String name) {
    Unchecked.run(() -> session().unsubscribe(name));
  }

  @Override
  public final boolean getTransacted() {
    return Unchecked.get(() -> session().getTransacted());
  }

  @Override
  public final int getSessionMode() {
    return Unchecked.get(() -> session().getAcknowledgeMode());
  }

  @Override
  public final void commit() {
    Unchecked.run(() -> session().commit());
  }

  @Override
  public final void rollback() {
    Unchecked.run(() -> session().rollback());
  }

  @Override
  public final void recover() {
    Unchecked.run(() -> session().recover());
  }

  @Override
  public final void acknowledge() {
    Unchecked.run(() -> session().acknowledge());
  }
}
