package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import jakarta.jms.JMSException;
import jakarta.jms.MessageListener;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands one session's messages to {@code receive} and to listeners, and keeps the rules of start,
 * stop and close (sections 6.1.5, 6.2.15 and 8.8). Its lock guards the consumers' state and feeds.
 * It is never held while application code runs, nor while waiting for a message.
 */
final class Deliveries {
  final Signal signal = new Signal();

  private final Unacknowledged unacknowledged;
  private final List<DunlinConsumer> consumers = new ArrayList<>();
  private boolean started;
  private boolean halted;
  private boolean closed;

  /** The consumer whose listener is running. */
  private @Nullable DunlinConsumer busy;

  private int turn;

  /** How many threads wait for a listener or a receive to return. */
  private int awaiting;

  Deliveries(Unacknowledged unacknowledged) {
    this.unacknowledged = unacknowledged;
  }

  synchronized void add(DunlinConsumer consumer) throws JMSException {
    if (closed) {
      consumer.feed.close();
      throw Failures.closed("session");
    }
    consumers.add(consumer);
  }

  synchronized void setStarted(boolean started) {
    this.started = started;
    changed();
  }

  /** Stops for good. */
  synchronized void halt() {
    halted = true;
    changed();
  }

  /** After a stop or a halt, waits until no listener is running. */
  synchronized void awaitPaused() {
    await(() -> busy == null || isFlowing());
  }

  /** Ends a consumer, and waits for its receives and, unless that is the caller, its listener. */
  synchronized void close(DunlinConsumer consumer, boolean fromListener) {
    if (consumers.remove(consumer)) {
      consumer.closed = true;
      consumer.feed.close();
      changed();
    }
    await(() -> consumer.blockedReceives == 0 && (fromListener || !consumer.equals(busy)));
  }

  synchronized void closeAll() {
    closed = true;
    List.copyOf(consumers).forEach(consumer -> close(consumer, false));
    unacknowledged.acknowledge();
  }

  synchronized void acknowledge() {
    unacknowledged.acknowledge();
    signal.raise();
  }

  synchronized void recover() {
    unacknowledged.recover();
    signal.raise();
  }

  /** Under automatic acknowledgement, takes a delivery back as if it had not happened. */
  synchronized void retract(Incoming message) {
    if (unacknowledged.isAutomatic()) {
      message.deliveryCount--;
      message.feed.putBack(message);
    }
  }

  /** The next message, or null if the time runs out or the consumer closes. */
  @Nullable Incoming receive(DunlinConsumer consumer, long timeoutNanos) throws JMSException {
    synchronized (this) {
      Incoming message = takeForReceive(consumer);
      if (message != null || timeoutNanos <= 0) {
        return message;
      }
      consumer.blockedReceives++;
    }
    try {
      return awaitMessage(consumer, timeoutNanos);
    } catch (InterruptedException e) {
      throw Failures.interrupted("waiting for a message", e);
    } finally {
      synchronized (this) {
        consumer.blockedReceives--;
        notifyAwaiting();
      }
    }
  }

  /** A message, and the listener to call with it. */
  record Call(MessageListener listener, Incoming message) {}

  /** Ends the last call to a listener, and begins the next, taking consumers in turn. */
  synchronized @Nullable Call nextCall() throws JMSException {
    if (busy != null) {
      busy = null;
      unacknowledged.onListenerReturned();
      notifyAwaiting();
    }
    for (int tried = 0; tried < consumers.size(); tried++) {
      turn = turn + 1 < consumers.size() ? turn + 1 : 0;
      DunlinConsumer consumer = consumers.get(turn);
      MessageListener listener = consumer.listener;
      Incoming message = listener == null ? null : take(consumer, /* acknowledgeNow= */ false);
      if (listener != null && message != null) {
        busy = consumer;
        return new Call(listener, message);
      }
    }
    return null;
  }

  synchronized boolean hasListeners() {
    return !halted && consumers.stream().anyMatch(consumer -> consumer.listener != null);
  }

  synchronized long nanosUntilCallDue() {
    long nanos = Long.MAX_VALUE;
    for (DunlinConsumer consumer : consumers) {
      if (consumer.listener != null) {
        nanos = Math.min(nanos, nanosUntilDue(consumer));
      }
    }
    return nanos;
  }

  private @Nullable Incoming awaitMessage(DunlinConsumer consumer, long timeoutNanos)
      throws JMSException, InterruptedException {
    long startNanos = System.nanoTime();
    while (true) {
      int seen = signal.version();
      long leftNanos =
          timeoutNanos == Long.MAX_VALUE
              ? timeoutNanos
              : timeoutNanos - (System.nanoTime() - startNanos);
      long waitNanos;
      synchronized (this) {
        Incoming message = takeForReceive(consumer);
        if (message != null || consumer.closed || leftNanos <= 0) {
          return message;
        }
        waitNanos = Math.min(leftNanos, nanosUntilDue(consumer));
      }
      signal.await(seen, waitNanos);
    }
  }

  private @Nullable Incoming takeForReceive(DunlinConsumer consumer) throws JMSException {
    return take(consumer, unacknowledged.isAutomatic());
  }

  private @Nullable Incoming take(DunlinConsumer consumer, boolean acknowledgeNow)
      throws JMSException {
    Incoming message = isFlowing() && !consumer.closed ? consumer.feed.poll() : null;
    if (message != null) {
      if (!acknowledgeNow) {
        unacknowledged.add(message);
      }
      message.deliveryCount++;
    }
    return message;
  }

  private long nanosUntilDue(DunlinConsumer consumer) {
    return isFlowing() ? consumer.feed.nanosUntilDue() : Long.MAX_VALUE;
  }

  private boolean isFlowing() {
    return started && !halted;
  }

  private void changed() {
    signal.raise();
    notifyAwaiting();
  }

  private void await(BooleanSupplier condition) {
    awaiting++;
    Monitors.awaitUninterruptibly(this, condition);
    awaiting--;
  }

  private void notifyAwaiting() {
    if (awaiting > 0) {
      notifyAll();
    }
  }
}
