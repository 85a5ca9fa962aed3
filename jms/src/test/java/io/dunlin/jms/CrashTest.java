package io.dunlin.jms;

import static io.dunlin.jms.internal.client.Crashes.crash;
import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A third node stops with no goodbye, and starts again on its store. These mostly wait for the
 * protocol's timeouts, so they run side by side, each in a mesh of its own.
 */
class CrashTest extends TwoNodes {
  private final String mesh = "dunlin://crash-" + UUID.randomUUID();
  private final DunlinConnectionFactory senders = new DunlinConnectionFactory(mesh + "?name=a");
  private final DunlinConnectionFactory receivers = new DunlinConnectionFactory(mesh + "?name=b");
  private final DunlinConnectionFactory frail = new DunlinConnectionFactory(mesh + "?name=frail");

  @Override
  ConnectionFactory senders() {
    return senders;
  }

  @Override
  ConnectionFactory receivers() {
    return receivers;
  }

  @AfterEach
  @Override
  void disconnect() {
    List.of(receivers, senders, frail).forEach(DunlinConnectionFactory::close);
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @EnumSource(names = {"QUEUE", "SHARED_DURABLE"})
  void section7_7_aPersistentMessageComesOnceAcrossItsSendersCrashes(Via via) throws JMSException {
    consumer(in, via).close();
    Connection connection = frail.createConnection();
    Session session = connection.createSession();
    MessageProducer doomed = session.createProducer(producer.getDestination());
    doomed.send(session.createTextMessage("a"));
    doomed.send(session.createTextMessage("b"));
    crash(connection);
    assertThat(outcome(() -> doomed.send(session.createMessage()))).isEqualTo(JMSException.class);

    connection = frail.createConnection();
    try (Session careful = receiving.createSession(CLIENT_ACKNOWLEDGE)) {
      Message message = next(consumer(careful, via));
      assertThat(message.getBody(String.class)).isEqualTo("a");
      message.acknowledge();
    }
    crash(connection);

    frail.createConnection();
    MessageConsumer consumer = consumer(in, via);
    assertThat(texts(consumer, 1)).containsExactly("b");
    assertThat(consumer.receive(QUIET_MILLIS)).isNull();
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void section9_1_aNonPersistentMessageComesAtMostOnce() throws JMSException {
    Connection connection = frail.createConnection();
    Session session = connection.createSession();
    session.createProducer(queue).send(session.createTextMessage("once"), NON_PERSISTENT, 4, 0);
    MessageConsumer consumer = receiving.createSession(CLIENT_ACKNOWLEDGE).createConsumer(queue);
    assertThat(texts(consumer, 1)).containsExactly("once");
    crash(connection);
    frail.createContext().createProducer().send(queue, "next");
    assertThat(texts(consumer, 1)).containsExactly("next");
    assertThat(consumer.receiveNoWait()).isNull();
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void section3_4_7_aMessageIsFlaggedAfterItsConsumerCrashes() throws JMSException {
    enqueue("a");
    Connection connection = frail.createConnection();
    connection.start();
    assertThat(attempts(connection.createSession(CLIENT_ACKNOWLEDGE).createConsumer(queue), 1))
        .containsExactly("a1");
    crash(connection);
    frail.createConnection();
    assertThat(attempts(in.createConsumer(queue), 1)).containsExactly("a2*");
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @ValueSource(ints = {SESSION_TRANSACTED, CLIENT_ACKNOWLEDGE})
  void section6_2_7_nothingIsDoneIfAMessageHasPassedToAnotherConsumer(int mode)
      throws JMSException {
    DunlinConnectionFactory before = new DunlinConnectionFactory(frail.getUrl());
    Connection connection = before.createConnection();
    Session owner = connection.createSession();
    owner.createProducer(queue).send(owner.createTextMessage("taken"));
    Queue second = out.createQueue(queue + "/second");
    out.createProducer(second).send(out.createTextMessage("bystander"));
    Session session = receiving.createSession(mode);
    Message message;
    try (MessageConsumer consumer = session.createConsumer(queue)) {
      message = next(consumer);
    }
    MessageConsumer bystanders = session.createConsumer(second);
    next(bystanders);
    crash(connection);
    before.close();
    try (DunlinConnectionFactory cutOff =
        new DunlinConnectionFactory(frail.getUrl() + "&local=false")) {
      assertThat(attempt(cutOff.createContext().createConsumer(queue).receive()))
          .isEqualTo("taken2*");
    }
    frail.createConnection();

    Queue results = out.createQueue(queue + "/results");
    if (mode == SESSION_TRANSACTED) {
      session.createProducer(results).send(session.createTextMessage("undone"));
      assertThat(outcome(session::commit)).isEqualTo(TransactionRolledBackException.class);
      session.commit();
    } else {
      assertThatThrownBy(message::acknowledge).hasMessageContaining("nothing was acknowledged");
    }
    assertThat(attempts(bystanders, 1)).containsExactly("bystander2*");
    assertThat(browse(results)).isEmpty();
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void anAcknowledgementThatItsOwnerCannotAnswerIsUnknownAndThenHolds() throws JMSException {
    Connection connection = frail.createConnection();
    Session owner = connection.createSession();
    owner.createProducer(queue).send(owner.createTextMessage("a"));
    MessageConsumer consumer = receiving.createSession(CLIENT_ACKNOWLEDGE).createConsumer(queue);
    Message message = next(consumer);
    crash(connection);
    assertThatThrownBy(message::acknowledge)
        .hasMessageContaining("unknown")
        .hasFieldOrPropertyWithValue("errorCode", "UNKNOWN");
    frail.createContext().createProducer().send(queue, "b");
    assertThat(texts(consumer, 1)).containsExactly("b");
  }
}
