package io.dunlin.jms;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TransactionRolledBackException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TransactionsTest extends TwoNodes {
  @ParameterizedTest
  @EnumSource
  void section6_2_7_sendsWaitForTheirCommit(Via via) throws JMSException {
    MessageConsumer consumer = consumer(in, via);
    Session session = sending.createSession(SESSION_TRANSACTED);
    MessageProducer transacted = session.createProducer(producer.getDestination());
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

  @ParameterizedTest
  @EnumSource
  void section6_2_7_aRollbackRepeatsWhatWasReceived(Via via) throws JMSException {
    Session session = receiving.createSession(SESSION_TRANSACTED);
    MessageConsumer consumer = consumer(session, via);
    send("a", "b", "c");
    next(consumer);
    session.commit();
    next(consumer).acknowledge();
    session.rollback();
    assertThat(attempts(consumer, 2)).containsExactly("b2*", "c1");
  }

  @Test
  void section6_2_7_aCommitIsAtomicOverSeveralOwnersAndSends() throws JMSException {
    Queue results = out.createQueue(queue + "/results");
    enqueue("there");
    in.createProducer(queue).send(in.createTextMessage("here"));
    sending.start();
    MessageConsumer announcements = out.createConsumer(topic);
    Session session = receiving.createSession(SESSION_TRANSACTED);
    MessageConsumer consumer = session.createConsumer(queue);
    MessageProducer transacted = session.createProducer(null);

    assertThat(attempts(consumer, 2)).containsExactlyInAnyOrder("there1", "here1");
    transacted.send(results, session.createTextMessage("undone"));
    transacted.send(topic, session.createTextMessage("undone"));
    session.rollback();

    assertThat(attempts(consumer, 2)).containsExactlyInAnyOrder("there2*", "here2*");
    transacted.send(results, session.createTextMessage("done"));
    transacted.send(topic, session.createTextMessage("done"), NON_PERSISTENT, 4, 0);
    assertThat(browse(results)).isEmpty();
    session.commit();
    session.close();

    assertThat(texts(announcements, 1)).containsExactly("done");
    assertThat(texts(out.createConsumer(results), 1)).containsExactly("done");
    assertThat(in.createConsumer(queue).receiveNoWait()).isNull();
  }

  @Test
  void aSendToADeletedTemporaryQueueRollsTheTransactionBack() throws JMSException {
    enqueue("a");
    Session session = receiving.createSession(SESSION_TRANSACTED);
    MessageConsumer consumer = session.createConsumer(queue);
    next(consumer);
    TemporaryQueue temporary = session.createTemporaryQueue();
    session.createProducer(temporary).send(session.createMessage());
    temporary.delete();
    assertThat(outcome(session::commit)).isEqualTo(TransactionRolledBackException.class);
    assertThat(attempts(consumer, 1)).containsExactly("a2*");
    session.commit();
  }

  @Test
  void section6_2_15_closingRollsBack() throws JMSException {
    Queue results = out.createQueue(queue + "/results");
    enqueue("a", "b");
    Session session = receiving.createSession(SESSION_TRANSACTED);
    next(session.createConsumer(queue));
    session.createProducer(results).send(session.createMessage());
    receiving.close();
    sending.start();
    assertThat(attempts(out.createConsumer(queue), 2)).containsExactlyInAnyOrder("a2*", "b1");
    assertThat(out.createConsumer(results).receiveNoWait()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"0, true", "0, false", "2, true", "2, false"})
  void section8_8_closingAConsumerLeavesWhatItReceivedToItsSession(int mode, boolean keep)
      throws JMSException {
    enqueue("a", "b");
    Session session = receiving.createSession(mode);
    MessageConsumer consumer = session.createConsumer(queue);
    Message message = next(consumer);
    consumer.close();
    MessageConsumer other = in.createConsumer(queue);
    assertThat(attempts(other, 1)).containsExactly("b1");
    assertThat(other.receiveNoWait()).isNull();
    if (keep && mode == SESSION_TRANSACTED) {
      session.commit();
    } else if (keep) {
      message.acknowledge();
    }
    session.close();
    if (keep) {
      assertThat(other.receive(QUIET_MILLIS)).isNull();
    } else {
      assertThat(attempts(other, 1)).containsExactly("a2*");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "QUEUE"})
  void aTransactionMayOutgrowThePrefetch(Via via) throws JMSException {
    Session session = receiving.createSession(SESSION_TRANSACTED);
    MessageConsumer consumer = consumer(session, via);
    producer.setDeliveryMode(NON_PERSISTENT);
    String[] batch =
        IntStream.range(0, 6000).mapToObj(i -> i + " ".repeat(1000)).toArray(String[]::new);
    CompletableFuture<Class<?>> sent = blocking(() -> send(batch));
    assertThat(texts(consumer, batch.length)).isEqualTo(List.of(batch));
    session.rollback();
    assertThat(texts(consumer, batch.length)).isEqualTo(List.of(batch));
    session.commit();
    assertThat(consumer.receiveNoWait()).isNull();
    assertThat(sent.join()).isEqualTo(Void.class);
  }
}
