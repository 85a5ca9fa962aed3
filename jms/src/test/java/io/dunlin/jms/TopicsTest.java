package io.dunlin.jms;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicRequestor;
import jakarta.jms.TopicSession;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TopicsTest extends TwoNodes {
  @Test
  void noLocalLeavesOutOnlyItsOwnConnection() throws JMSException {
    sending.start();
    MessageConsumer consumer = sending.createSession().createConsumer(topic, null, true);
    producer.setDisableMessageID(true);
    send("own");
    try (JMSContext sameNode = SENDERS.createContext()) {
      sameNode.createProducer().send(topic, "other");
    }
    assertThat(texts(consumer, 1)).containsExactly("other");
  }

  @Test
  void wildcardsAreForConsumers() throws JMSException {
    Topic pattern = in.createTopic(topic + "/+/pose");
    MessageConsumer one = in.createConsumer(pattern);
    MessageConsumer all = in.createConsumer(in.createTopic(topic + "/#"));
    MessageProducer anywhere = out.createProducer(null);
    anywhere.send(out.createTopic(topic + "/a/battery"), out.createTextMessage("battery"));
    anywhere.send(out.createTopic(topic + "/a/pose"), out.createTextMessage("pose"));
    assertThat(next(one).getJMSDestination()).isEqualTo(in.createTopic(topic + "/a/pose"));
    assertThat(texts(all, 2)).containsExactlyInAnyOrder("battery", "pose");
    assertThat(outcome(() -> out.createProducer(pattern)))
        .isEqualTo(InvalidDestinationException.class);
    assertThat(outcome(() -> in.createConsumer(in.createTopic("a/#/b"))))
        .isEqualTo(InvalidDestinationException.class);
  }

  @Test
  void aLatestOnlyMessageThatWasReadAheadIsReplacedButARedeliveryIsNot() throws JMSException {
    Session session = receiving.createSession(CLIENT_ACKNOWLEDGE);
    Topic all = session.createTopic(topic + "/#");
    MessageConsumer consumer = session.createConsumer(all);
    MessageConsumer watcher = in.createConsumer(all);
    Topic pose = session.createTopic(topic + "/pose");
    try (DunlinConnectionFactory rover =
        new DunlinConnectionFactory(url("rover") + "&latest-only=" + pose)) {
      JMSProducer state = rover.createContext().createProducer();
      state.send(pose, "a");
      next(watcher);
      state.setPriority(9).send(topic, "urgent").setPriority(4);
      next(watcher);
      assertThat(texts(consumer, 1)).containsExactly("urgent");
      session.recover();
      state.send(pose, "b");
      next(watcher);
      assertThat(attempts(consumer, 2)).containsExactly("urgent2*", "b1");

      state.send(pose, "c");
      next(watcher);
      session.recover();
      assertThat(attempts(consumer, 3)).containsExactly("urgent3*", "b2*", "c1");
    }
  }

  @Test
  void aProducerHasADestinationOrIsGivenOne() throws JMSException {
    Message message = out.createMessage();
    MessageProducer anywhere = out.createProducer(null);
    assertThat(outcome(() -> anywhere.send(message)))
        .isEqualTo(UnsupportedOperationException.class);
    assertThat(outcome(() -> producer.send(topic, message)))
        .isEqualTo(UnsupportedOperationException.class);
    assertThat(outcome(() -> anywhere.send(null, message)))
        .isEqualTo(InvalidDestinationException.class);
  }

  @Test
  void aRequestorGetsItsReplies() throws JMSException {
    MessageProducer replies = in.createProducer(null);
    in.createConsumer(topic)
        .setMessageListener(
            listener(
                request ->
                    replies.send(
                        request.getJMSReplyTo(),
                        in.createTextMessage(request.getBody(String.class) + "!"))));
    try (TopicConnection connection = SENDERS.createTopicConnection()) {
      TopicSession session = connection.createTopicSession(false, AUTO_ACKNOWLEDGE);
      connection.start();
      TopicRequestor requestor = new TopicRequestor(session, topic);
      for (String text : List.of("a", "b")) {
        assertThat(requestor.request(session.createTextMessage(text)).getBody(String.class))
            .isEqualTo(text + "!");
      }
      requestor.close();
    }
  }

  @Test
  void section6_2_2_aTemporaryTopicBelongsToItsConnection() throws JMSException {
    TemporaryTopic temporary = in.createTemporaryTopic();
    assertThat(outcome(() -> out.createConsumer(temporary)))
        .isEqualTo(InvalidDestinationException.class);
    MessageConsumer consumer = receiving.createSession().createConsumer(temporary);
    assertThat(outcome(() -> out.createConsumer(out.createTopic("$temp/#"))))
        .isEqualTo(InvalidDestinationException.class);
    MessageProducer toTemporary = out.createProducer(temporary);
    toTemporary.send(out.createMessage());
    assertThat(next(consumer).getJMSDestination())
        .isInstanceOf(TemporaryTopic.class)
        .isEqualTo(temporary);

    assertThatThrownBy(temporary::delete).hasMessageContaining("consumers");
    consumer.close();
    temporary.delete();
    assertThat(outcome(() -> toTemporary.send(out.createMessage())))
        .isEqualTo(InvalidDestinationException.class);

    TemporaryTopic another = in.createTemporaryTopic();
    receiving.close();
    assertThat(outcome(() -> out.createProducer(another)))
        .isEqualTo(InvalidDestinationException.class);
  }

  @Test
  void whatIsClosedRefusesUseButClosesAgain() throws JMSException {
    MessageConsumer consumer = out.createConsumer(topic);
    Message message = out.createMessage();
    sending.close();
    assertThat(
            Stream.<Step>of(
                    sending::start,
                    sending::stop,
                    sending::createSession,
                    sending::getMetaData,
                    out::createMessage,
                    out::recover,
                    () -> producer.send(message),
                    producer::getPriority,
                    consumer::receiveNoWait,
                    consumer::getMessageSelector)
                .map(TwoNodes::outcome)
                .distinct()
                .toList())
        .isEqualTo(List.of(IllegalStateException.class));
    consumer.close();
    producer.close();
    out.close();
  }
}
