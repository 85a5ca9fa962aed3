package io.dunlin.sim.queue;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.EnvelopeWriter;
import io.dunlin.core.message.Header;
import io.dunlin.core.queue.Outgoing;
import io.dunlin.core.wire.WireWriter;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * One message, as its application sent it.
 *
 * @param number its place among all the messages of a history
 * @param producer the application that sent it
 * @param poison whether every consumer fails with it, until it is a dead letter
 * @param sentNanos in simulated time
 */
public record Posting(
    int number,
    String producer,
    String node,
    String destination,
    boolean topic,
    boolean persistent,
    int priority,
    long ttlMillis,
    long delayMillis,
    int bodyBytes,
    boolean poison,
    long sentNanos) {
  /** A time to live that no simulation outlasts. */
  public static final long LONG_TTL_MILLIS = 30L * 24 * 3600 * 1000;

  /** Whether nothing but a consumer may end it, once it has been sent. */
  boolean mustArrive() {
    return persistent && (ttlMillis == 0 || ttlMillis >= LONG_TTL_MILLIS);
  }

  Outgoing toOutgoing(long localNanos) {
    EnvelopeWriter writer =
        new EnvelopeWriter()
            .begin(Envelope.Kind.BYTES)
            .id(1, number)
            .header(Header.DELAY_MILLIS, delayMillis == 0 ? null : delayMillis)
            .properties(Map.of(Filter.PROPERTY, number % 2));
    WireWriter out = (persistent ? writer.persistent() : writer).writeTo(new WireWriter());
    out.raw(body(), 0, bodyBytes);
    return new Outgoing(
        destination, topic, priority, ttlMillis, localNanos, out.array(), 0, out.size());
  }

  byte[] body() {
    byte[] body = new byte[bodyBytes];
    new SplittableRandom(number).nextBytes(body);
    return body;
  }

  @Override
  public String toString() {
    return "#%s (%s from %s to %s at %s ms, priority %s%s%s%s)"
        .formatted(
            number,
            persistent ? "persistent" : "non-persistent",
            producer + " on " + node,
            destination,
            sentNanos / 1_000_000,
            priority,
            ttlMillis == 0 ? "" : ", ttl " + ttlMillis,
            delayMillis == 0 ? "" : ", delay " + delayMillis,
            poison ? ", poison" : "");
  }
}
