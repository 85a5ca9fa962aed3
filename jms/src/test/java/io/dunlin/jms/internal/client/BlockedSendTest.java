package io.dunlin.jms.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dunlin.jms.DunlinConnectionFactory;
import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * A slow subscriber blocks a send only until it stalls, so these hold the node's thread instead.
 */
@Timeout(60)
class BlockedSendTest {
  private static final String LARGE = "x".repeat(1 << 20);

  private final DunlinConnectionFactory factory =
      new DunlinConnectionFactory(
          "dunlin://jms-" + UUID.randomUUID() + "?name=held&session-limit=64KB");
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private DunlinConnection connection;
  private Session session;
  private MessageProducer producer;
  private MessageConsumer consumer;

  @BeforeEach
  void connect() throws JMSException {
    connection = (DunlinConnection) factory.createConnection();
    session = connection.createSession();
    Topic topic = session.createTopic("t");
    producer = session.createProducer(topic);
    consumer = connection.createSession().createConsumer(topic);
    connection.start();
  }

  @AfterEach
  void disconnect() {
    released.complete(null);
    factory.close();
  }

  @Test
  void closingItsSessionFailsItAndSendsNothing() throws Exception {
    fillTheOutbox();
    Future<?> blocked = blocked(() -> send("refused", 0));
    session.close();
    assertThatThrownBy(blocked::get).hasCauseInstanceOf(IllegalStateException.class);
    assertThatOnlyTheFillingWasSent();
  }

  @Test
  void itReturnsAndSendsNothingWhenItsTimeToLiveRunsOut() throws Exception {
    fillTheOutbox();
    long startNanos = System.nanoTime();
    send("expired", 300);
    assertThat(System.nanoTime() - startNanos).isGreaterThanOrEqualTo(300_000_000);
    assertThatOnlyTheFillingWasSent();
  }

  @Test
  void aSlowCompletionListenerBlocksSendsBeforeItsMessagesFillMemory() throws Exception {
    CompletionListener slow =
        new CompletionListener() {
          @Override
          public void onCompletion(Message message) {
            released.join();
          }

          @Override
          public void onException(Message message, Exception failure) {}
        };
    producer.send(session.createTextMessage(LARGE), slow);
    assertThat(consumer.receive()).isNotNull();
    Future<?> blocked =
        blocked(
            () -> {
              producer.send(session.createTextMessage("next"), slow);
              return null;
            });
    assertThat(consumer.receive()).isNotNull();
    assertThat(blocked).isNotDone();
    released.complete(null);
    blocked.get();
  }

  private void fillTheOutbox() throws Exception {
    CompletableFuture<Void> held = new CompletableFuture<>();
    connection
        .node
        .subscribe("hold")
        .onAvailable(
            () -> {
              if (Thread.currentThread().getName().equals("dunlin-held")) {
                held.complete(null);
                released.join();
              }
            });
    connection.node.publisher("hold").publish("");
    held.get();
    send(LARGE, 0);
  }

  private void assertThatOnlyTheFillingWasSent() throws Exception {
    released.complete(null);
    connection.node.publisher("t").publish("end");
    assertThat(consumer.receive().getBody(String.class)).hasSameSizeAs(LARGE);
    assertThat(consumer.receive().getBody(String.class)).isEqualTo("end");
  }

  private Message send(String text, long ttlMillis) throws JMSException {
    Message message = session.createTextMessage(text);
    producer.send(message, DeliveryMode.NON_PERSISTENT, Message.DEFAULT_PRIORITY, ttlMillis);
    return message;
  }

  private static Future<?> blocked(Callable<?> step) {
    FutureTask<?> task = new FutureTask<>(step);
    Thread thread = new Thread(task);
    thread.start();
    await().until(() -> thread.getState().name().endsWith("WAITING"));
    return task;
  }
}
