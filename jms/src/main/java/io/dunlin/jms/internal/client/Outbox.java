package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import io.dunlin.jms.internal.destination.Destinations;
import io.dunlin.jms.internal.destination.TemporaryTopics;
import io.dunlin.jms.internal.message.DunlinMessage;
import io.dunlin.jms.internal.message.MessageEncoder;
import io.dunlin.node.Publisher;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.ResourceAllocationException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * One session's sends. Each is stamped and encoded on the caller's thread, then published, or kept
 * until its transaction commits.
 */
final class Outbox {
  /** How often a blocked send looks whether its session has closed. */
  private static final Duration PATIENCE = Duration.ofMillis(100);

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Waiting(String topic, byte[] payload, SendOptions options, long sentNanos) {}

  private final MessageIds ids;
  private final Publishers publishers;
  private final long limitBytes;
  private final boolean transacted;
  private final MessageEncoder encoder = new MessageEncoder();
  private final Deque<Waiting> uncommitted = new ArrayDeque<>(0);
  private long uncommittedBytes;
  private volatile boolean closed;

  Outbox(DunlinConnection connection, boolean transacted) {
    ids = connection.messageIds;
    publishers = new Publishers(connection);
    limitBytes = connection.settings.sessionLimitBytes;
    this.transacted = transacted;
  }

  /** Checks a destination. Opening its stream also starts the search for subscribers. */
  synchronized Publisher open(Destination destination, int priority) throws JMSException {
    checkOpen();
    String topic = Destinations.topicName(destination);
    TemporaryTopics.checkNotDeleted(topic);
    return publishers.get(topic, priority);
  }

  /** Returns the size of the encoded message. */
  synchronized int send(Destination destination, DunlinMessage message, SendOptions options)
      throws JMSException {
    Publisher publisher = open(destination, options.priority());
    ids.assign(message, options.withoutId());
    message.setJMSDestination(destination);
    message.setJMSDeliveryMode(options.deliveryMode());
    message.setJMSPriority(options.priority());
    message.setTimes(System.currentTimeMillis(), options.ttlMillis(), options.delayMillis());
    byte[] payload = encoder.encode(message);
    if (transacted) {
      keep(new Waiting(publisher.topic(), payload, options, System.nanoTime()));
      return payload.length;
    }
    try {
      if (!publishers.publish(
          publisher.topic(), options.priority(), payload, options.ttlMillis(), Duration.ZERO)) {
        Waiting blocked = new Waiting(publisher.topic(), payload, options, System.nanoTime());
        while (!release(blocked, PATIENCE)) {
          checkOpen();
        }
      }
    } catch (InterruptedException e) {
      throw Failures.interrupted("waiting for subscribers to catch up; nothing was sent", e);
    }
    return payload.length;
  }

  /** Neither an interrupt nor a close stops this half way. What a failure leaves can be retried. */
  synchronized void commit() throws JMSException {
    checkOpen();
    boolean interrupted = false;
    try {
      while (!uncommitted.isEmpty()) {
        try {
          release(uncommitted.getFirst(), Publisher.FOREVER);
          uncommitted.removeFirst();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
      uncommittedBytes = 0;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  synchronized void rollback() {
    uncommitted.clear();
    uncommittedBytes = 0;
  }

  void close() {
    closed = true;
    synchronized (this) {
      rollback();
      publishers.close();
    }
  }

  private void keep(Waiting send) throws ResourceAllocationException {
    if (uncommittedBytes > limitBytes) {
      throw Failures.overSessionLimit("uncommitted sends", limitBytes);
    }
    uncommitted.add(send);
    uncommittedBytes += send.payload().length + Incoming.OVERHEAD_BYTES;
  }

  /** Time to live and delay count from the send, however long it waited (sections 7.8 and 7.9). */
  private boolean release(Waiting send, Duration timeout)
      throws JMSException, InterruptedException {
    SendOptions options = send.options();
    long heldMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - send.sentNanos());
    if (options.ttlMillis() != 0 && heldMillis >= options.ttlMillis()) {
      return true;
    }
    return publishers.publish(
        send.topic(),
        options.priority(),
        options.delayMillis() == 0
            ? send.payload()
            : encoder.withHeldMillis(send.payload(), heldMillis),
        options.ttlMillis() == 0 ? 0 : options.ttlMillis() - heldMillis,
        timeout);
  }

  private void checkOpen() throws IllegalStateException {
    if (closed) {
      throw Failures.closed("session");
    }
  }
}
