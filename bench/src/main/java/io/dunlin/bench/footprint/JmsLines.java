package io.dunlin.bench.footprint;

import io.dunlin.jms.DunlinConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Topic;

/** Sends or checks through JMS the lines that pub gives sub. Its arguments are a role and a URL. */
public final class JmsLines {
  static final int LINES = 1_000_000;
  static final int LINE_BYTES = 100;

  private static final String PADDING = "x".repeat(LINE_BYTES);

  private static final String GREETING = "lines follow";
  private static final long DISCOVERY_MILLIS = 2500;

  private JmsLines() {}

  static String line(int index) {
    String number = Integer.toString(index);
    return number.concat(PADDING.substring(number.length()));
  }

  public static void main(String[] args) throws InterruptedException {
    try (DunlinConnectionFactory factory = new DunlinConnectionFactory(args[1]);
        JMSContext jms = factory.createContext()) {
      Topic topic = jms.createTopic("lines");
      if (Role.valueOf(args[0]) == Role.SENDER) {
        send(jms.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT), topic);
      } else {
        check(jms.createConsumer(topic));
      }
    }
  }

  /** The words on standard error are the command's, which the trial waits for. */
  private static void send(JMSProducer producer, Topic topic) throws InterruptedException {
    // As pub does, it waits out discovery, during which its log may drop nothing to make room.
    producer.send(topic, GREETING);
    Thread.sleep(DISCOVERY_MILLIS);
    System.err.println("found");
    for (int i = 0; i < LINES; i++) {
      producer.send(topic, line(i));
    }
  }

  private static void check(JMSConsumer consumer) {
    System.err.println(Role.READY);
    consumer.receive();
    for (int i = 0; i < LINES; i++) {
      if (!line(i).equals(consumer.receiveBody(String.class))) {
        throw new IllegalStateException("line " + i + " is wrong");
      }
    }
    System.out.println("same");
  }
}
