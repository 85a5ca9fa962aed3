package io.dunlin.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Durable and shared subscriptions, and the client ids that name them. Only its publisher's node
 * can tell exactly what came before a subscription, so tests of that make it there.
 */
class SubscriptionsTest extends TwoNodes {
  private final String name = UUID.randomUUID().toString();
  private final List<Connection> clients = new ArrayList<>();

  @AfterEach
  void closeClients() throws JMSException {
    for (Connection client : clients) {
      client.close();
    }
  }

  @Test
  void section8_3_3_aDurableSubscriptionCollectsWhileInactive() throws JMSException {
    send("before");
    client(SENDERS).createDurableSubscriber(topic, "d");
    closeClients();
    send("a", "b");
    Message message = next(client(RECEIVERS).createDurableSubscriber(topic, "d"));
    assertThat(attempt(message)).isEqualTo("a1");
    assertThat(message.getJMSDestination()).isEqualTo(topic);
    closeClients();

    MessageConsumer moved = client(SENDERS).createDurableSubscriber(topic, "d");
    assertThat(attempts(moved, 1)).containsExactly("b1");
    assertThat(moved.receiveNoWait()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"topic", "selector", "noLocal"})
  void section8_3_3_aChangeMakesADurableSubscriptionAnew(String changed) throws JMSException {
    Session session = client(SENDERS);
    session.createDurableConsumer(topic, "d").close();
    send("old");
    Topic newTopic = changed.equals("topic") ? session.createTopic(topic + "/#") : topic;
    String selector = changed.equals("selector") ? "JMSPriority = 4" : null;
    boolean noLocal = changed.equals("noLocal");
    session.createDurableConsumer(newTopic, "d", selector, noLocal);
    closeClients();
    send("new");
    MessageConsumer consumer =
        client(RECEIVERS).createDurableConsumer(newTopic, "d", selector, noLocal);
    assertThat(texts(consumer, 1)).containsExactly("new");
    assertThat(consumer.receiveNoWait()).isNull();
  }

  @Test
  void section8_3_3_noLocalLeavesOutEveryConnectionWithItsClientId() throws JMSException {
    client(RECEIVERS).createDurableConsumer(topic, "d", null, true);
    closeClients();
    Session elsewhere = client(SENDERS);
    elsewhere.createProducer(topic).send(elsewhere.createTextMessage("own"));
    closeClients();
    send("other");
    MessageConsumer consumer = client(RECEIVERS).createDurableConsumer(topic, "d", null, true);
    assertThat(texts(consumer, 1)).containsExactly("other");
    assertThat(consumer.receiveNoWait()).isNull();
  }

  @Test
  void section8_3_3_anUnsharedOneNeedsAClientIdAndHasOneConsumer() throws JMSException {
    assertThat(outcome(() -> in.createDurableConsumer(topic, "d")))
        .isEqualTo(IllegalStateException.class);
    Session session = client(RECEIVERS);
    session.createDurableConsumer(topic, "d");
    assertThat(outcome(() -> session.createDurableConsumer(topic, "d")))
        .isEqualTo(JMSException.class);
    assertThat(outcome(() -> session.createDurableConsumer(null, "e")))
        .isEqualTo(InvalidDestinationException.class);
    assertThat(outcome(() -> session.createDurableConsumer(topic, "")))
        .isEqualTo(InvalidDestinationException.class);
  }

  @Test
  void unsubscribingEndsOneThatExistsAndIsNotInUse() throws JMSException {
    assertThat(outcome(() -> in.unsubscribe(name))).isEqualTo(InvalidDestinationException.class);
    MessageConsumer consumer = in.createSharedDurableConsumer(topic, name);
    assertThat(outcome(() -> in.unsubscribe(name))).isEqualTo(JMSException.class);
    assertThat(outcome(() -> out.unsubscribe(name))).isEqualTo(JMSException.class);
    consumer.close();
    send("old");
    out.unsubscribe(name);
    assertThat(outcome(() -> out.unsubscribe(name))).isEqualTo(InvalidDestinationException.class);
    out.createSharedDurableConsumer(topic, name).close();
    send("new");
    assertThat(texts(in.createSharedDurableConsumer(topic, name), 1)).containsExactly("new");
  }

  @ParameterizedTest
  @CsvSource({"SHARED, 2", "SHARED, 1", "SHARED_DURABLE, 2", "SHARED_DURABLE, 1"})
  void section8_3_2_aSharedSubscriptionDeliversToOneMember(Via via, int deliveryMode)
      throws Exception {
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    sending.start();
    for (Connection connection : List.of(sending, receiving)) {
      consumer(connection.createSession(), via)
          .setMessageListener(listener(message -> heard.add(message.getBody(String.class))));
    }
    String[] texts = numbers(50);
    producer.setDeliveryMode(deliveryMode);
    send(texts);
    List<String> all = new ArrayList<>();
    while (all.size() < texts.length) {
      all.add(next(heard));
    }
    assertThat(all).containsExactlyInAnyOrder(texts);
    assertThat(heard.poll(QUIET_MILLIS, TimeUnit.MILLISECONDS)).isNull();
  }

  @Test
  void section8_3_2_aNonDurableOneEndsWithItsLastMember() throws JMSException {
    MessageConsumer first = in.createSharedConsumer(topic, name);
    MessageConsumer second = in.createSharedConsumer(topic, name);
    send("kept", "lost");
    first.close();
    assertThat(texts(second, 1)).containsExactly("kept");
    second.close();
    send("unheard");
    // It can be changed only once it has ended.
    out.createSharedConsumer(topic, name, "a = 1").close();
    sending.start();
    MessageConsumer again = out.createSharedConsumer(topic, name);
    assertThat(again.receiveNoWait()).isNull();
    in.createProducer(topic).send(in.createTextMessage("new"));
    assertThat(texts(again, 1)).containsExactly("new");
  }

  @Test
  void section8_3_2_oneInUseCannotBeChanged() throws JMSException {
    in.createSharedConsumer(topic, name);
    in.createSharedDurableConsumer(topic, name);
    for (Session session : List.of(in, out)) {
      assertThat(outcome(() -> session.createSharedConsumer(topic, name, "a = 1")))
          .isEqualTo(JMSException.class);
      assertThat(outcome(() -> session.createSharedDurableConsumer(out.createTopic("b"), name)))
          .isEqualTo(JMSException.class);
    }
  }

  @Test
  void section8_3_4_sharedAndUnsharedDurableOnesCannotHaveOneName() throws JMSException {
    Session first = client(RECEIVERS);
    first.createDurableConsumer(topic, "unshared").close();
    first.createSharedDurableConsumer(topic, "shared").close();
    closeClients();
    send("kept");
    Session second = client(SENDERS);
    assertThat(outcome(() -> second.createSharedDurableConsumer(topic, "unshared")))
        .isEqualTo(JMSException.class);
    assertThat(outcome(() -> second.createDurableConsumer(topic, "shared")))
        .isEqualTo(JMSException.class);
    second.createSharedConsumer(topic, "unshared");
    assertThat(texts(second.createDurableConsumer(topic, "unshared"), 1)).containsExactly("kept");
  }

  @Test
  void section6_1_2_aClientIdHasOneUserInTheMeshAndIsSetFirst() throws JMSException {
    assertThat(outcome(() -> sending.setClientID(name))).isEqualTo(IllegalStateException.class);
    client(RECEIVERS);
    assertThat(outcome(() -> client(RECEIVERS))).isEqualTo(InvalidClientIDException.class);
    assertThat(outcome(() -> client(SENDERS))).isEqualTo(InvalidClientIDException.class);
    closeClients();
    client(SENDERS);
  }

  /** A session of a started connection that has this test's client id. */
  private Session client(ConnectionFactory node) throws JMSException {
    Connection connection = node.createConnection();
    clients.add(connection);
    connection.setClientID(name);
    connection.start();
    return connection.createSession();
  }
}
