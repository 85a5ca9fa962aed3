package io.dunlin.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.jms.DunlinConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * One life of one node. It sends persistent messages, may serve a queue or a durable subscription,
 * and prints what it does for the {@link Ledger}. Any exception ends the process.
 */
public final class Rover {
  static final String READY = "ready";
  static final String QUIET = "quiet";

  // The orders that it reads, one to a line.
  static final String SEND = "send";
  static final String STOP_SENDING = "stop";
  static final String MEASURE = "measure";

  private static final int MEAN_PAUSE_MILLIS = 8_000;
  private static final Set<String> LOST_OWNER = Set.of("REFUSED", "UNKNOWN");

  private final DunlinConnectionFactory factory;
  private volatile boolean sending;

  private Rover(String url) {
    factory = new DunlinConnectionFactory(url);
  }

  /** The arguments are the mesh's URL, the node's number, a prefix for ids and a seed. */
  public static void main(String[] args) throws IOException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, e) -> {
          e.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    Rover rover = new Rover(args[0]);
    JMSContext context = rover.factory.createContext();
    rover.takeUpDuty(Integer.parseInt(args[1]));
    SplittableRandom random = new SplittableRandom(Long.parseLong(args[3]));
    System.out.println(READY);
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String order; (order = orders.readLine()) != null; ) {
      switch (order) {
        case SEND -> {
          rover.sending = true;
          new Thread(() -> rover.send(context, args[2], random)).start();
        }
        case STOP_SENDING -> rover.sending = false;
        case MEASURE -> System.out.println(Usage.ofThisProcess().toLine());
        default -> throw new IllegalArgumentException(order);
      }
    }
  }

  /** Each queue has two workers, of which one waits for the owner to accept its acknowledgement. */
  private void takeUpDuty(int number) {
    int workers = 2 * Ledger.QUEUES.size();
    if (number < workers) {
      String queue = Ledger.QUEUES.get(number / 2);
      boolean explicit = number % 2 == 0;
      JMSContext context =
          factory.createContext(
              explicit ? JMSContext.CLIENT_ACKNOWLEDGE : JMSContext.AUTO_ACKNOWLEDGE);
      listen(context.createConsumer(context.createQueue(queue)), queue, explicit);
    } else if (number < workers + Ledger.SUBSCRIPTIONS.size()) {
      String name = Ledger.SUBSCRIPTIONS.get(number - workers);
      JMSContext context = factory.createContext();
      listen(subscribe(context, name), name, false);
    }
  }

  private static JMSConsumer subscribe(JMSContext context, String name) {
    if (name.startsWith("shared")) {
      return context.createSharedDurableConsumer(context.createTopic(Ledger.TOPIC), name);
    }
    context.setClientID(name);
    return context.createDurableConsumer(context.createTopic(Ledger.TOPIC), name);
  }

  private static void listen(JMSConsumer consumer, String inbox, boolean explicit) {
    consumer.setMessageListener(
        message -> {
          try {
            take(message, inbox, explicit);
          } catch (JMSException e) {
            if (!LOST_OWNER.contains(String.valueOf(e.getErrorCode()))) {
              say(Ledger.FAILED, inbox, e.toString());
            }
          }
        });
  }

  private static void take(Message message, String inbox, boolean explicit) throws JMSException {
    String id = message.getStringProperty("id");
    boolean whole = message.getBody(String.class).equals(Ledger.body(id));
    say(whole ? Ledger.GOT : Ledger.DAMAGED, inbox, id);
    if (explicit) {
      message.acknowledge();
      say(Ledger.ACKNOWLEDGED, inbox, id);
    }
  }

  private void send(JMSContext context, String prefix, SplittableRandom random) {
    JMSProducer producer = context.createProducer();
    for (int n = 0; sending; n++) {
      String id = prefix + "." + n;
      boolean toTopic = random.nextInt(3) == 0;
      String queue = Ledger.QUEUES.get(random.nextInt(Ledger.QUEUES.size()));
      List<String> inboxes = toTopic ? Ledger.SUBSCRIPTIONS : List.of(queue);
      inboxes.forEach(inbox -> say(Ledger.SENDING, inbox, id));
      producer
          .setProperty("id", id)
          .send(
              toTopic ? context.createTopic(Ledger.TOPIC) : context.createQueue(queue),
              Ledger.body(id));
      inboxes.forEach(inbox -> say(Ledger.SENT, inbox, id));
      try {
        Thread.sleep(random.nextInt(2 * MEAN_PAUSE_MILLIS));
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
    System.out.println(QUIET);
  }

  private static void say(String word, String inbox, String id) {
    System.out.println(word + " " + inbox + " " + id);
  }
}
