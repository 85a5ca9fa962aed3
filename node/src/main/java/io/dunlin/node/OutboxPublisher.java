package io.dunlin.node;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.queue.Outcome;
import io.dunlin.core.stream.Publication;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** One handle on an {@link Outbox}. It checks and encodes on the caller's thread. */
final class OutboxPublisher implements Publisher {
  private final EventLoop loop;
  private final Outbox outbox;
  private final Publication publication;
  private final Commits commits;
  private final Outboxes outboxes;
  private final FileTransfers files;
  private final AtomicBoolean closed = new AtomicBoolean();

  OutboxPublisher(
      EventLoop loop, Outbox outbox, Commits commits, Outboxes outboxes, FileTransfers files) {
    this.files = files;
    this.commits = commits;
    this.loop = loop;
    this.outboxes = outboxes;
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
        Envelopes.ttlMillis(ttl),
        FOREVER);
  }

  @Override
  public boolean tryPublish(String text, Duration ttl, Duration timeout)
      throws InterruptedException {
    byte[] envelope = Envelopes.ofText(text);
    return publishEncoded(envelope, 0, envelope.length, Envelopes.ttlMillis(ttl), timeout);
  }

  @Override
  public boolean tryPublish(byte[] bytes, Duration ttl, Duration timeout)
      throws InterruptedException {
    byte[] envelope = Envelopes.ofBytes(bytes);
    return publishEncoded(envelope, 0, envelope.length, Envelopes.ttlMillis(ttl), timeout);
  }

  @Override
  public boolean publishEncoded(
      byte[] envelope, int offset, int length, long ttlMillis, Duration timeout)
      throws InterruptedException {
    requireOpen();
    Envelopes.checkSize(envelope, offset, length);
    Envelopes.checkTtl(ttlMillis);
    boolean accepted =
        Envelope.isPersistent(envelope, offset, length)
            ? store(Draft.encodedToTopic(topic(), envelope, offset, length), ttlMillis, timeout)
            : outbox.offer(envelope, offset, length, ttlMillis, timeout);
    if (accepted) {
      outboxes.deliverIfNothingElseWill();
    }
    return accepted;
  }

  @Override
  public FileResult publishFile(Path file, Duration ttl, Consumer<FileProgress> progress)
      throws InterruptedException {
    requireOpen();
    return files.publish(this, file, ttl, progress);
  }

  @Override
  public FileResult publishFile(
      InputStream in, String name, Duration ttl, Consumer<FileProgress> progress)
      throws InterruptedException {
    requireOpen();
    return files.publish(this, in, name, ttl, progress);
  }

  private boolean store(Draft draft, long ttlMillis, Duration timeout) throws InterruptedException {
    Draft send = draft.withPriority(priority()).withTtl(Duration.ofMillis(ttlMillis));
    Outcome outcome = commits.commit(List.of(send), List.of(), timeout);
    if (outcome.status() == Outcome.Status.BUSY) {
      return false;
    }
    Requests.require(outcome);
    return true;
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
