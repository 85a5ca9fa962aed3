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
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AcknowledgementTest extends TwoNodes {
  @Test
  void acknowledgingCoversTheSessionAndRecoverRepeatsTheRest() throws JMSException {
    Session session = receiving.createSession(CLIENT_ACKNOWLEDGE);
    MessageConsumer consumer = session.createConsumer(topic);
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

  @Test
  void sendsWaitForTheirCommit() throws JMSException {
    MessageConsumer consumer = in.createConsumer(topic);
    Session session = sending.createSession(SESSION_TRANSACTED);
    MessageProducer transacted = session.createProducer(topic);
    transacted.send(session.createTextMessage("rolled back"));
    session.rollback();
    transacted.send(session.createTextMessage("second"));
    send("first");
    session.commit();
    transacted.send(session.createTextMessage("closed"));
    assertThat(outcome(session::recover)).isEqualTo(IllegalStateException.class);
    session.close();
    send("third");
    assertThat(texts(consumer, 3)).containsExactly("first", "second", "third");
  }

  @Test
  void aRollbackRepeatsWhatWasReceived() throws JMSException {
    Session session = receiving.createSession(SESSION_TRANSACTED);
    MessageConsumer consumer = session.createConsumer(topic);
    send("a", "b", "c");
    next(consumer);
    session.commit();
    next(consumer).acknowledge();
    session.rollback();
    assertThat(attempts(consumer, 2)).containsExactly("b2*", "c1");
  }

  @Test
  void aTransactionMayOutgrowThePrefetch() throws JMSException {
    Session session = receiving.createSession(SESSION_TRANSACTED);
    MessageConsumer consumer = session.createConsumer(topic);
    String[] batch =
        IntStream.range(0, 6000).mapToObj(i -> i + " ".repeat(1000)).toArray(String[]::new);
    CompletableFuture<Class<?>> sent = blocking(() -> send(batch));
    assertThat(texts(consumer, batch.length)).isEqualTo(List.of(batch));
    session.rollback();
    assertThat(texts(consumer, batch.length)).isEqualTo(List.of(batch));
    assertThat(sent.join()).isEqualTo(Void.class);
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
