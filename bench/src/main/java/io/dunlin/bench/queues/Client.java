package io.dunlin.bench.queues;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.Session;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One process of a trial. It answers each line of its input, an {@link Order} and a number, with
 * that line's position, a count, and the clock before and after.
 */
public final class Client {
  private static final Duration STALL = Duration.ofSeconds(15);
  private static final int FIXED_ARGUMENTS = 6;

  enum Order {
    /** Sends for this many nanoseconds. */
    SEND_FOR,
    /** Sends this many from each thread. */
    SEND_COUNT,
    LISTEN,
    /** Waits until this many have come in all. */
    AWAIT,
    STOP_LISTENING,
    /** Receives the first message, and leaves it unacknowledged. */
    PEEK
  }

  private final Provider provider;
  private final Load load;
  private final Connection connection;
  private final Inspector inspector;
  private @Nullable Producers producers;
  private @Nullable Listener listener;

  private Client(String[] args) throws Exception {
    provider = Provider.named(args[0]);
    load = Load.named(args[1]);
    inspector = new Inspector(load);
    Map<String, String> settings = new TreeMap<>();
    for (int i = FIXED_ARGUMENTS; i < args.length; i += 2) {
      settings.put(args[i], args[i + 1]);
    }
    boolean isProducer = Boolean.parseBoolean(args[2]);
    connection =
        provider.connect(
            new Provider.Place(isProducer, args[3], args[4], Path.of(args[5]), settings));
    if (!isProducer && load.isTopic()) {
      connection.setClientID("consumer");
    }
    connection.setExceptionListener(e -> inspector.fail(e.toString()));
    connection.start();
  }

  @SuppressWarnings("CatchAndPrintStackTrace") // The trial shows this log.
  public static void main(String[] args) {
    try {
      Client client = new Client(args);
      System.out.println("@0 0 0 " + System.nanoTime());
      BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      int position = 0;
      for (String line; (line = orders.readLine()) != null; ) {
        String[] words = line.split(" ", 2);
        long beganNanos = System.nanoTime();
        long count = client.obey(Order.valueOf(words[0]), Long.parseLong(words[1]));
        System.out.println(
            "@" + ++position + " " + count + " " + beganNanos + " " + System.nanoTime());
      }
    } catch (Exception e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
    System.exit(0);
  }

  private long obey(Order order, long number) throws Exception {
    switch (order) {
      case SEND_FOR -> {
        return producers().send(System.nanoTime() + number, Long.MAX_VALUE);
      }
      case SEND_COUNT -> {
        return producers().send(System.nanoTime() + Duration.ofHours(1).toNanos(), number);
      }
      case LISTEN -> listener = new Listener(provider, connection, load, inspector);
      case AWAIT -> inspector.await(number, STALL);
      case STOP_LISTENING -> Objects.requireNonNull(listener).close();
      case PEEK -> peek();
    }
    return number;
  }

  private Producers producers() throws Exception {
    if (producers == null) {
      producers = new Producers(provider, connection, load);
    }
    return producers;
  }

  private void peek() throws Exception {
    Session session = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
    var queue = session.createQueue(Producers.DESTINATION);
    if (!(session.createConsumer(queue).receive(STALL.toMillis()) instanceof BytesMessage first)) {
      throw new IllegalStateException("the queue is empty");
    }
    Inspector once = new Inspector(load);
    byte[] body = first.getBody(byte[].class);
    once.check(body, body.length);
    once.await(0, STALL);
  }
}
