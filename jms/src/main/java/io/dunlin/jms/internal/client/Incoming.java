package io.dunlin.jms.internal.client;

import io.dunlin.core.message.Envelope;
import io.dunlin.jms.internal.message.DunlinMessage;
import io.dunlin.jms.internal.message.MessageDecoder;
import jakarta.jms.Destination;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** A message on its way to one consumer. Every delivery is decoded afresh from it. */
final class Incoming {
  /** About what the objects that hold a message take, beside its payload. */
  static final int OVERHEAD_BYTES = 160;

  final Feed feed;
  final Envelope envelope;
  final int priority;
  final int weightBytes;
  int deliveryCount;

  private final Destination destination;
  private final boolean expires;
  private final long expiresAtNanos;

  Incoming(Feed feed, io.dunlin.node.Message source, Envelope envelope, Destination destination) {
    this.feed = feed;
    this.envelope = envelope;
    this.destination = destination;
    priority = source.priority();
    weightBytes = source.encodedLength() + OVERHEAD_BYTES;
    expires = source.ttlMillis() != 0;
    expiresAtNanos = expires ? nanosAtAge(source, source.ttlMillis()) : 0;
  }

  /** When, by {@link System#nanoTime}, a message has an age. */
  static long nanosAtAge(io.dunlin.node.Message source, long ageMillis) {
    long nanos =
        TimeUnit.MILLISECONDS.toNanos(SendOptions.bounded(ageMillis)) - source.age().toNanos();
    return System.nanoTime() + nanos;
  }

  boolean expired() {
    return expires && expiresAtNanos - System.nanoTime() <= 0;
  }

  DunlinMessage decode(MessageDecoder decoder) {
    DunlinMessage message = decoder.decode(envelope, deliveryCount);
    message.setJMSDestination(destination);
    message.setJMSPriority(priority);
    if (expires && message.getJMSExpiration() == 0) {
      // It came through another door, which has no such header.
      long leftMillis = TimeUnit.NANOSECONDS.toMillis(expiresAtNanos - System.nanoTime());
      message.setJMSExpiration(System.currentTimeMillis() + leftMillis);
    }
    return message;
  }

  @Override
  public String toString() {
    return "message "
        + Objects.requireNonNullElse(envelope.id(), "with no id")
        + " on "
        + destination;
  }
}
