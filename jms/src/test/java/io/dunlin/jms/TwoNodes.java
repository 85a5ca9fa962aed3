package io.dunlin.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test a topic and a queue of its own, and a connection to each of two real nodes. */
@Timeout(60)
abstract class TwoNodes {
  static final long WAIT_MILLIS = 20_000;

  /** How long to watch for something that must not happen. */
  static final long QUIET_MILLIS = 100;

  private static final String MESH = "jms-" + UUID.randomUUID();
  private static final AtomicInteger TOPICS = new AtomicInteger();

  // They last as long as the JVM, which stops their nodes.
  static final DunlinConnectionFactory SENDERS = new DunlinConnectionFactory(url("sender"));
  static final DunlinConnectionFactory RECEIVERS = new DunlinConnectionFactory(url("receiver"));

  Connection sending;
  Session out;
  MessageProducer producer;
  Connection receiving;
  Session in;
  Topic topic;
  Queue queue;
  private MessageConsumer carrying;

  static String url(String name) {
    return "dunlin://" + MESH + "?name=" + name;
  }

  ConnectionFactory senders() {
    return SENDERS;
  }

  ConnectionFactory receivers() {
    return RECEIVERS;
  }

  @BeforeEach
  final void connect() throws JMSException {
    receiving = receivers().createConnection();
    in = receiving.createSession();
    receiving.start();
    sending = senders().createConnection();
    out = sending.createSession();
    topic = out.createTopic("test/" + TOPICS.incrementAndGet());
    queue = out.createQueue(topic.getTopicName());
    producer = out.createProducer(topic);
  }

  /** The ways for a consumer to get messages. */
  enum Via {
    TOPIC,
    QUEUE,
    SHARED,
    SHARED_DURABLE
  }

  /** Opens a consumer, and points {@link #producer} at its destination. */
  MessageConsumer consumer(Session session, Via via) throws JMSException {
    producer = out.createProducer(via == Via.QUEUE ? queue : topic);
    return switch (via) {
      case TOPIC -> session.createConsumer(topic);
      case QUEUE -> session.createConsumer(queue);
      case SHARED -> session.createSharedConsumer(topic, topic.getTopicName());
      case SHARED_DURABLE -> session.createSharedDurableConsumer(topic, topic.getTopicName());
    };
  }

  void enqueue(String... texts) throws JMSException {
    producer = out.createProducer(queue);
    send(texts);
  }

  /** The texts that a browser on the receiving node finds. */
  List<String> browse(Queue browsed) throws JMSException {
    try (QueueBrowser browser = in.createBrowser(browsed)) {
      return texts(browser);
    }
  }

  static List<String> texts(QueueBrowser browser) throws JMSException {
    List<String> texts = new ArrayList<>();
    for (Object message : Collections.list((Enumeration<?>) browser.getEnumeration())) {
      texts.add(((Message) message).getBody(String.class));
    }
    return texts;
  }

  static String[] numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new);
  }

  @AfterEach
  void disconnect() throws JMSException {
    sending.close();
    receiving.close();
  }

  void send(String... texts) throws JMSException {
    for (String text : texts) {
      producer.send(out.createTextMessage(text));
    }
  }

  /** Sends a message from one node and returns what the other receives. */
  @SuppressWarnings("unchecked")
  <M extends Message> M carried(M message) throws JMSException {
    // One consumer for all, since a new one may also get what was sent just before it.
    if (carrying == null) {
      carrying = in.createConsumer(topic);
    }
    producer.send(message);
    return (M) next(carrying);
  }

  /** Returns once the receiving node has all that was sent, by watching it arrive. */
  void sendAndSettle(String... texts) throws JMSException {
    try (Connection watching = RECEIVERS.createConnection()) {
      MessageConsumer watcher = watching.createSession().createConsumer(topic);
      watching.start();
      send(texts);
      texts(watcher, texts.length);
    }
  }

  static Message next(MessageConsumer consumer) throws JMSException {
    Message message = consumer.receive(WAIT_MILLIS);
    assertThat(message).as("a message in time").isNotNull();
    return message;
  }

  static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
    T item = queue.poll(WAIT_MILLIS, TimeUnit.MILLISECONDS);
    assertThat(item).as("a call in time").isNotNull();
    return item;
  }

  static List<String> texts(MessageConsumer consumer, int count) throws JMSException {
    List<String> texts = new ArrayList<>();
    while (texts.size() < count) {
      texts.add(next(consumer).getBody(String.class));
    }
    return texts;
  }

  /** The text and the delivery count, with a star if it is flagged as redelivered. */
  static String attempt(Message message) throws JMSException {
    return message.getBody(String.class)
        + message.getIntProperty("JMSXDeliveryCount")
        + (message.getJMSRedelivered() ? "*" : "");
  }

  static List<String> attempts(MessageConsumer consumer, int count) throws JMSException {
    List<String> attempts = new ArrayList<>();
    while (attempts.size() < count) {
      attempts.add(attempt(next(consumer)));
    }
    return attempts;
  }

  interface Handler {
    void handle(Message message) throws Exception;
  }

  interface Step {
    void run() throws Exception;
  }

  static MessageListener listener(Handler handler) {
    return message -> {
      try {
        handler.handle(message);
      } catch (Exception e) {
        throw new RuntimeException(e);
      }
    };
  }

  /** The class of what a step throws, or Void. */
  static Class<?> outcome(Step step) {
    try {
      step.run();
      return Void.class;
    } catch (Exception e) {
      return e.getClass();
    }
  }

  /** Runs a step on another thread, and returns once that is blocked or done. */
  static CompletableFuture<Class<?>> blocking(Step step) {
    CompletableFuture<Class<?>> outcome = new CompletableFuture<>();
    Thread thread = new Thread(() -> outcome.complete(outcome(step)));
    thread.start();
    await()
        .pollInterval(Duration.ofMillis(2))
        .until(() -> outcome.isDone() || thread.getState().name().endsWith("WAITING"));
    return outcome;
  }
}
