package io.dunlin.cli.demo;

import io.dunlin.cli.demo.Progress.Route;
import io.dunlin.node.DunlinException;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Sends through JMS across a lossy mesh, crashes the busy relay half way, and checks the result.
 */
public final class Demo {
  /**
   * What to send and to lose.
   *
   * @param sending the time over which the messages are spread
   * @param loss the share of datagrams that each link drops, in each direction
   * @param limit when the demo fails, counted from its start
   */
  public record Plan(int messages, Duration sending, double loss, Duration limit) {
    public static final Plan STANDARD =
        new Plan(5000, Duration.ofSeconds(10), 0.2, Duration.ofSeconds(22));
  }

  private static final String TOPIC = "survey/depth";
  private static final long FRAME_MILLIS = 50;

  /** Traffic is judged over this many frames. */
  private static final int WINDOW_FRAMES = 8;

  private final Plan plan;
  private final Display display;
  private final Arrivals arrivals;
  private final AtomicInteger sent = new AtomicInteger();
  private final Deque<long[]> relayedTotals = new ArrayDeque<>();
  private final Route[] routes = new Route[DemoMesh.ROUTES];
  private final long startNanos = System.nanoTime();
  private boolean crashed;

  public Demo(Plan plan, Consumer<String> out, boolean terminal, boolean colour) {
    this.plan = plan;
    display = terminal ? new TerminalDisplay(out, colour) : new PlainDisplay(out);
    arrivals = new Arrivals(plan.messages());
    Arrays.fill(routes, Route.IDLE);
  }

  /**
   * Returns once every message has arrived in order.
   *
   * @throws DunlinException if not
   */
  public void run() {
    say("Six nodes on 127.0.0.1, no broker: two routes of three hops, a and b.");
    say("Every link drops %.0f%% of its datagrams. A JMS program sends,", 100 * plan.loss());
    say("another checks each message, and half way the busy relay crashes.");
    Optional<String> failure;
    try (DemoMesh mesh = new DemoMesh()) {
      mesh.start(plan.loss());
      exchange(mesh);
      failure = arrivals.failure();
    } catch (IOException | JMSRuntimeException e) {
      throw new DunlinException("the demo could not run: " + e, e);
    } catch (InterruptedException e) {
      throw new DunlinException("the demo was stopped", e);
    }
    if (failure.isPresent() || !crashed) {
      throw new DunlinException("the demo failed: " + failure.orElse("no relay was crashed"));
    }
    say("All %,d messages arrived, once each and in order.", arrivals.inOrder());
    say("The longest pause between two was %,d ms.", arrivals.longestPauseNanos() / 1_000_000);
  }

  /** The mesh closes the factories, and with them these contexts. */
  private void exchange(DemoMesh mesh) throws InterruptedException {
    JMSContext receiver = mesh.factory("receiver").createContext();
    receiver.createConsumer(receiver.createTopic(TOPIC)).setMessageListener(this::check);
    JMSContext sender = mesh.factory("sender").createContext();
    while (!mesh.connected()) {
      if (outOfTime()) {
        arrivals.onFault("the nodes did not find each other");
        return;
      }
      frame(mesh);
    }
    Thread sending = new Thread(() -> send(sender), "dunlin-demo-sender");
    sending.setDaemon(true);
    sending.start();
    try {
      while (!arrivals.settled() && !outOfTime()) {
        frame(mesh);
        if (!crashed && sent.get() >= plan.messages() / 2) {
          crashBusiestRelay(mesh);
        }
      }
      frame(mesh);
    } finally {
      sending.interrupt();
    }
  }

  private void send(JMSContext context) {
    try {
      Topic topic = context.createTopic(TOPIC);
      JMSProducer producer = context.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT);
      long firstNanos = System.nanoTime();
      for (int number = 1; number <= plan.messages(); number++) {
        producer.send(topic, Arrivals.text(number));
        sent.set(number);
        long nextNanos = firstNanos + plan.sending().toNanos() * number / plan.messages();
        TimeUnit.NANOSECONDS.sleep(nextNanos - System.nanoTime());
      }
    } catch (JMSRuntimeException e) {
      arrivals.onFault("a send failed: " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void check(Message message) {
    try {
      arrivals.onMessage(message.getBody(String.class), System.nanoTime());
    } catch (JMSException e) {
      arrivals.onFault("a message could not be read: " + e.getMessage());
    }
  }

  private void frame(DemoMesh mesh) throws InterruptedException {
    Thread.sleep(FRAME_MILLIS);
    relayedTotals.addLast(new long[] {mesh.bytesRelayed(0), mesh.bytesRelayed(1)});
    if (relayedTotals.size() > WINDOW_FRAMES) {
      relayedTotals.removeFirst();
    }
    for (int route = 0; route < routes.length; route++) {
      if (routes[route] != Route.CRASHED) {
        routes[route] = recentBytes(route) > 0 ? Route.CARRYING : Route.IDLE;
      }
    }
    display.show(
        new Progress(
            elapsed().toMillis(),
            plan.messages(),
            sent.get(),
            arrivals.inOrder(),
            mesh.datagramsOffered(),
            mesh.datagramsDropped(),
            List.of(routes)));
  }

  private long recentBytes(int route) {
    return relayedTotals.getLast()[route] - relayedTotals.getFirst()[route];
  }

  private void crashBusiestRelay(DemoMesh mesh) {
    int route = recentBytes(0) >= recentBytes(1) ? 0 : 1;
    if (recentBytes(route) == 0) {
      return;
    }
    mesh.lastRelay(route).abort();
    crashed = true;
    routes[route] = Route.CRASHED;
    say(
        "Crashed relay %s with no goodbye: it carried %d%% of the traffic.",
        mesh.lastRelay(route).name(), 100 * recentBytes(route) / (recentBytes(0) + recentBytes(1)));
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  private boolean outOfTime() {
    return elapsed().compareTo(plan.limit()) > 0;
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be one more jar to ship.
  private void say(String format, Object... values) {
    display.say(String.format(Locale.ROOT, format, values));
  }
}
