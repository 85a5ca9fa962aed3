package io.dunlin.jms;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueSender;
import jakarta.jms.QueueSession;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicSession;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The interfaces for queues alone and for topics alone. */
class DomainsTest extends TwoNodes {
  @Test
  void eachRefusesTheOthersMethods() throws JMSException {
    try (TopicConnection forTopics = SENDERS.createTopicConnection();
        QueueConnection forQueues = SENDERS.createQueueConnection()) {
      forQueues.setClientID(topic.getTopicName());
      TopicSession topics = forTopics.createTopicSession(false, AUTO_ACKNOWLEDGE);
      QueueSession queues = forQueues.createQueueSession(false, AUTO_ACKNOWLEDGE);
      assertThat(
              Stream.<Step>of(
                      () -> topics.createBrowser(queue),
                      () -> topics.createQueue("q"),
                      topics::createTemporaryQueue,
                      () -> queues.createDurableSubscriber(topic, "d"),
                      () -> queues.createDurableConsumer(topic, "d"),
                      () -> queues.createSharedConsumer(topic, "d"),
                      () -> queues.createSharedDurableConsumer(topic, "d"),
                      queues::createTemporaryTopic,
                      () -> queues.createTopic("t"),
                      () -> queues.unsubscribe("d"),
                      () -> forQueues.createDurableConnectionConsumer(topic, "d", "", null, 1),
                      () -> forQueues.createSharedConnectionConsumer(topic, "d", "", null, 1))
                  .<Object>map(TwoNodes::outcome))
          .containsOnly(IllegalStateException.class);
    }
  }

  @Test
  void sendersAndReceiversKnowTheirQueue() throws JMSException {
    try (QueueConnection connection = RECEIVERS.createQueueConnection()) {
      QueueSession session = connection.createQueueSession(false, AUTO_ACKNOWLEDGE);
      QueueSender sender = session.createSender(queue);
      assertThat(sender.getQueue()).isEqualTo(queue);
      assertThat(session.createReceiver(queue).getQueue()).isEqualTo(queue);
      assertThat(session.createSender(null).getQueue()).isNull();
      assertThat(outcome(() -> sender.send(queue, session.createMessage())))
          .isEqualTo(UnsupportedOperationException.class);
      assertThat(outcome(() -> session.createReceiver(null)))
          .isEqualTo(InvalidDestinationException.class);
    }
  }

  @Test
  void aSessionsOwnListenerCanBeClearedAsPoolsDoButNotSet() {
    assertThat(outcome(() -> in.setMessageListener(null))).isEqualTo(Void.class);
    assertThat(outcome(() -> in.setMessageListener(message -> {}))).isEqualTo(JMSException.class);
  }
}
