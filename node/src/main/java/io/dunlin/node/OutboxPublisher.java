package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.message.Envelope;
import io.dunlin.core.stream.Publication;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** One handle on an {@link Outbox}. It checks and encodes on the caller's thread. */
final class OutboxPublisher implements Publisher {
  private final EventLoop loop;
  private final Outbox outbox;
  private final Publication publication;
  private final boolean synchronous;
  private final AtomicBoolean closed = new AtomicBoolean();

  OutboxPublisher(EventLoop loop, Outbox outbox, boolean synchronous) {
    this.loop = loop;
    this.synchronous = synchronous;
    this.outbox = outbox;
    publication = outbox.publication();
  }

  @Override
  public String topic() {
    return outbox.topic();
  }

  @Override
  public int priority() {
    return outbox.priority();
  }

  @Override
  public void publish(String text, Duration ttl) throws InterruptedException {
    tryPublish(text, ttl, FOREVER);
  }

  @Override
  public void publish(byte[] bytes, Duration ttl) throws InterruptedException {
    tryPublish(bytes, ttl, FOREVER);
  }

  @Override
  public void publish(Message message, Duration ttl) throws InterruptedException {
    publishEncoded(
        message.encodedArray(),
        message.encodedOffset(),
        message.encodedLength(),
        millis(ttl),
        FOREVER);
  }

  @Override
  public boolean tryPublish(String text, Duration ttl, Duration timeout)
      throws InterruptedException {
    requireFits(text.length() <= MAX_BODY_BYTES);
    byte[] envelope = Envelope.encodeText(text);
    return publishEncoded(envelope, 0, envelope.length, millis(ttl), timeout);
  }

  @Override
  public boolean tryPublish(byte[] bytes, Duration ttl, Duration timeout)
      throws InterruptedException {
    requireFits(bytes.length <= MAX_BODY_BYTES);
    byte[] envelope = Envelope.encodeBytes(bytes);
    return publishEncoded(envelope, 0, envelope.length, millis(ttl), timeout);
  }

  @Override
  public boolean publishEncoded(
      byte[] envelope, int offset, int length, long ttlMillis, Duration timeout)
      throws InterruptedException {
    requireOpen();
    Objects.checkFromIndexSize(offset, length, envelope.length);
    if (length > MAX_BODY_BYTES) {
      requireFits(
          length <= Engine.MAX_PAYLOAD_BYTES
              && Envelope.decode(envelope, offset, length).bodyLength() <= MAX_BODY_BYTES);
    }
    if (ttlMillis < 0) {
      throw new UsageException("the time to live is negative; give zero for none");
    }
    boolean accepted = outbox.offer(envelope, offset, length, ttlMillis, timeout);
    if (accepted && synchronous) {
      awaitDelivery();
    }
    return accepted;
  }

  /** The message is already accepted, so an interrupt only ends the wait. */
  private void awaitDelivery() {
    try {
      Departure departure = loop.call(() -> new Departure(loop, List.of(outbox)));
      loop.await(departure::isReady, FOREVER);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Less than a millisecond must not round to zero, which means for ever. */
  private static long millis(Duration ttl) {
    if (ttl.isZero()) {
      return 0;
    }
    return ttl.isNegative() ? -1 : Math.max(1, TimeUnit.MILLISECONDS.convert(ttl));
  }

  private static void requireFits(boolean fits) {
    if (!fits) {
      throw new UsageException("the message is over the limit of 128 MiB; send it in parts");
    }
  }

  private void requireOpen() {
    if (closed.get()) {
      throw new DunlinException(
          "this publisher of " + Text.quote(topic()) + " is closed; open another");
    }
  }

  @Override
  public int subscribers() {
    requireOpen();
    return loop.call(publication::subscribers);
  }

  @Override
  public boolean awaitDiscovery(Duration timeout) throws InterruptedException {
    requireOpen();
    return loop.await(publication::discovered, timeout);
  }

  @Override
  public boolean awaitSubscribers(int count, Duration timeout) throws InterruptedException {
    requireOpen();
    return loop.await(now -> publication.subscribers() >= count, timeout);
  }

  @Override
  public FlushResult flush(Duration timeout) throws InterruptedException {
    requireOpen();
    Flush flush = loop.call(Flush::new);
    loop.await(now -> flush.check(), timeout);
    return flush.result;
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      outbox.release();
    }
  }

  /** Made and checked on the loop. */
  private final class Flush {
    private final long target;
    private volatile FlushResult result;

    /** The most seen, so that a subscriber that leaves on reading the last message counts. */
    private int subscribers;

    Flush() {
      outbox.drain();
      target = publication.published();
      publication.requestConfirmation(loop.nowNanos());
      result = measure();
    }

    boolean check() {
      result = measure();
      return !result.timedOut();
    }

    private FlushResult measure() {
      long unacknowledged = Math.max(0, target - publication.acknowledged());
      subscribers = Math.max(subscribers, publication.subscribers());
      return new FlushResult(
          subscribers,
          unacknowledged,
          publication.abandoned(),
          publication.leftEarly(),
          unacknowledged > 0);
    }
  }
}
