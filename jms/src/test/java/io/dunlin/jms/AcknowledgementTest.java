package io.dunlin.jms;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.DUPS_OK_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class AcknowledgementTest extends TwoNodes {
  @ParameterizedTest
  @EnumSource
  void section6_2_10_recoverRestartsAtTheFirstUnacknowledgedMessage(Via via) throws JMSException {
    Session session = receiving.createSession(CLIENT_ACKNOWLEDGE);
    MessageConsumer consumer = consumer(session, via);
    send("a", "b", "c", "d", "e");
    Message first = next(consumer);
    next(consumer);
    first.acknowledge();
    next(consumer).clearBody();
    next(consumer);
    session.recover();
    assertThat(attempts(consumer, 1)).containsExactly("c2*");
    session.recover();
    assertThat(attempts(consumer, 3)).containsExactly("c3*", "d2*", "e1");
    session.close();
    assertThat(outcome(first::acknowledge)).isEqualTo(IllegalStateException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {AUTO_ACKNOWLEDGE, DUPS_OK_ACKNOWLEDGE})
  void automaticModesHaveNothingToRecover(int mode) throws JMSException {
    Session session = receiving.createSession(mode);
    MessageConsumer consumer = session.createConsumer(topic);
    send("a", "b");
    next(consumer);
    session.recover();
    assertThat(attempts(consumer, 1)).containsExactly("b1");
    assertThat(outcome(session::commit)).isEqualTo(IllegalStateException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {AUTO_ACKNOWLEDGE, DUPS_OK_ACKNOWLEDGE, CLIENT_ACKNOWLEDGE})
  void section6_2_11_anAcknowledgedMessageIsNeverRedelivered(int mode) throws JMSException {
    enqueue("a", "b");
    try (Session session = receiving.createSession(mode)) {
      next(session.createConsumer(queue)).acknowledge();
      session.recover();
    }
    sending.start();
    MessageConsumer consumer = out.createConsumer(queue);
    assertThat(attempts(consumer, 1)).containsExactly("b1");
    assertThat(consumer.receive(QUIET_MILLIS)).isNull();
  }

  @Test
  void section6_2_10_acknowledgingCoversEveryConsumerOfTheSession() throws JMSException {
    Session session = receiving.createSession(CLIENT_ACKNOWLEDGE);
    MessageConsumer live = session.createConsumer(topic);
    MessageConsumer stored = session.createConsumer(queue);
    send("t");
    enqueue("q");
    next(live);
    next(stored);
    session.recover();
    assertThat(attempts(stored, 1)).containsExactly("q2*");
    next(live).acknowledge();
    session.recover();
    assertThat(live.receiveNoWait()).isNull();
    assertThat(stored.receiveNoWait()).isNull();
  }

  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "QUEUE"})
  void section3_10_aRedeliveryIsTheUnmodifiedOriginal(Via via) throws JMSException {
    Session session = receiving.createSession(CLIENT_ACKNOWLEDGE);
    MessageConsumer consumer = consumer(session, via);
    TextMessage sent = out.createTextMessage("original");
    sent.setIntProperty("n", 1);
    producer.send(sent);
    sent.setText("changed by the sender");
    TextMessage first = (TextMessage) next(consumer);
    first.clearBody();
    first.clearProperties();
    first.setText("changed by the consumer");
    first.setJMSType("changed");
    session.recover();
    Message again = next(consumer);
    assertThat(attempt(again)).isEqualTo("original2*");
    assertThat(again.getIntProperty("n")).isEqualTo(1);
    assertThat(again.getJMSType()).isNull();
    assertThat(again.getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
  }

  @Test
  void section3_5_11_deliveriesAreCountedAcrossNodesUntilTheMessageIsADeadLetter()
      throws JMSException {
    enqueue("poison");
    sending.start();
    for (int count = 1; count <= 10; count++) {
      try (Session session =
          (count % 2 == 0 ? sending : receiving).createSession(CLIENT_ACKNOWLEDGE)) {
        assertThat(attempts(session.createConsumer(queue), 1))
            .containsExactly("poison" + count + (count > 1 ? "*" : ""));
      }
    }
    assertThat(texts(in.createConsumer(in.createQueue("DLQ." + queue)), 1))
        .containsExactly("poison");
    assertThat(browse(queue)).isEmpty();
  }

  @Test
  void aSessionAtItsLimitLeavesAQueuesMessagesUnflagged() throws JMSException {
    try (DunlinConnectionFactory factory =
        new DunlinConnectionFactory(url("receiver") + "&session-limit=5000")) {
      Connection connection = factory.createConnection();
      connection.start();
      Session session = connection.createSession(SESSION_TRANSACTED);
      MessageConsumer consumer = session.createConsumer(queue);
      enqueue("x".repeat(10_000), "last");
      next(consumer);
      assertThat(outcome(() -> next(consumer))).isEqualTo(ResourceAllocationException.class);
      session.commit();
      assertThat(attempts(consumer, 1)).containsExactly("last1");
    }
  }

  @Test
  void aSessionAtItsLimitSaysSoAndLosesNothing() throws Exception {
    try (DunlinConnectionFactory factory =
        new DunlinConnectionFactory(url("receiver") + "&session-limit=15000")) {
      Connection connection = factory.createConnection();
      BlockingQueue<JMSException> reports = new LinkedBlockingQueue<>();
      connection.setExceptionListener(reports::add);
      Session session = connection.createSession(SESSION_TRANSACTED);
      MessageConsumer consumer = session.createConsumer(topic);
      BlockingQueue<Message> heard = new LinkedBlockingQueue<>();
      connection
          .createSession(CLIENT_ACKNOWLEDGE)
          .createConsumer(topic)
          .setMessageListener(heard::add);
      connection.start();
      String large = "x".repeat(10_000);
      send(large, large, "last");

      texts(consumer, 2);
      assertThat(outcome(() -> next(consumer))).isEqualTo(ResourceAllocationException.class);
      session.commit();
      assertThat(attempts(consumer, 1)).containsExactly("last1");

      assertThat(next(reports)).hasMessageContaining("session-limit");
      assertThat(heard).hasSize(2);
      next(heard);
      next(heard).acknowledge();
      assertThat(attempt(next(heard))).isEqualTo("last1");

      MessageProducer transacted = session.createProducer(topic);
      Step sendLarge = () -> transacted.send(session.createTextMessage(large));
      assertThat(Stream.of(sendLarge, sendLarge, sendLarge).map(TwoNodes::outcome).toList())
          .isEqualTo(List.of(Void.class, Void.class, ResourceAllocationException.class));
    }
  }
}
