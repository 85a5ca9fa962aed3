package io.dunlin.jms;

import io.dunlin.node.Node;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Topic;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Applications for a JVM of their own: {@code STORY URL TOPIC}. None closes its factory. */
final class Program {
  private static final CompletionListener IGNORING =
      new CompletionListener() {
        @Override
        public void onCompletion(Message message) {}

        @Override
        public void onException(Message message, Exception failure) {}
      };

  private final DunlinConnectionFactory factory;
  private final JMSContext context;
  private final Topic topic;

  private Program(String url, String topicName) {
    factory = new DunlinConnectionFactory(url);
    context = factory.createContext();
    topic = context.createTopic(topicName);
  }

  public static void main(String[] arguments) throws JMSException {
    Program program = new Program(arguments[1], arguments[2]);
    switch (arguments[0]) {
      case "return" -> program.say("goodbye");
      case "exit-in-listener" -> program.exitInListener();
      case "hook" -> program.sendFromHook();
      case "reconnect" -> program.reconnectAfterFault();
      case "churn" -> program.churn();
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  /** As JmsTemplate does. */
  private void say(String text) {
    try (JMSContext brief = factory.createContext()) {
      brief.createProducer().send(topic, text);
    }
  }

  @SuppressWarnings("SystemExitOutsideMain") // The case under test.
  private void exitInListener() {
    Topic own = context.createTemporaryTopic();
    context
        .createConsumer(own)
        .setMessageListener(
            message -> {
              say("goodbye");
              System.exit(0);
            });
    factory.createContext().createProducer().send(own, "stop");
  }

  private void sendFromHook() {
    say("main");
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  // Lets the node's own hook go first, which is the harder order.
                  LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
                  context.createProducer().send(topic, "old session");
                  say("new connection");
                  context.createProducer().setAsync(IGNORING).send(topic, "asynchronous");
                }));
  }

  /** Only the listener keeps this JVM up. */
  /** A message on one topic is too large for the heap, and any on another causes a fault. */
  private void reconnectAfterFault() throws JMSException {
    context.setExceptionListener(
        failure -> {
          context.close();
          say(String.valueOf(failure.getMessage()));
        });
    Thread main = Thread.currentThread();
    nodeOf(factory.createConnection())
        .subscribe(topic + "/fault")
        .onAvailable(
            () -> {
              if (!Thread.currentThread().equals(main)) {
                throw new OutOfMemoryError("planted");
              }
            });
    say("ready");
    context
        .createConsumer(context.createTopic(topic + "/in"))
        .setMessageListener(message -> say("heard"));
  }

  private static Node nodeOf(Connection connection) throws JMSException {
    try (connection) {
      Field node = connection.getClass().getDeclaredField("node");
      node.setAccessible(true);
      return (Node) node.get(connection);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private void churn() throws JMSException {
    for (int i = 0; i < 1_000_000; i++) {
      try (Connection connection = factory.createConnection()) {
        connection.createSession().createProducer(topic);
      }
    }
    say("goodbye");
  }
}
