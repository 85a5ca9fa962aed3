package io.dunlin.node;

import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Writes one topic at one priority. Any thread may call it. Publishing returns once the message is
 * queued, and blocks while this topic's subscribers are too far behind; other topics go on.
 *
 * <p>A time to live of zero means none. A body over {@link #MAX_BODY_BYTES} is refused with {@link
 * UsageException}.
 */
public interface Publisher extends AutoCloseable {
  int MAX_BODY_BYTES = 128 << 20;

  /** A timeout that never ends. */
  Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

  /** The largest file that this process sends as one message: sending needs room for copies. */
  static long largestWholeFileBytes() {
    return Math.min(MAX_BODY_BYTES, Runtime.getRuntime().maxMemory() / 4);
  }

  String topic();

  int priority();

  /** Publishes what JMS reads as a {@code TextMessage}. */
  default void publish(String text) throws InterruptedException {
    publish(text, Duration.ZERO);
  }

  void publish(String text, Duration ttl) throws InterruptedException;

  /** Publishes what JMS reads as a {@code BytesMessage}. The array is copied. */
  default void publish(byte[] bytes) throws InterruptedException {
    publish(bytes, Duration.ZERO);
  }

  void publish(byte[] bytes, Duration ttl) throws InterruptedException;

  /** Publishes a received message again, with its kind, headers and properties. */
  void publish(Message message, Duration ttl) throws InterruptedException;

  /** Like {@code publish}, but returns false, having sent nothing, if still blocked at timeout. */
  boolean tryPublish(String text, Duration ttl, Duration timeout) throws InterruptedException;

  boolean tryPublish(byte[] bytes, Duration ttl, Duration timeout) throws InterruptedException;

  /**
   * Publishes an envelope that is already encoded, with no copy on this thread. The array now
   * belongs to the node: never change it again. If it is flagged persistent, this returns once it
   * is on the disk, and may throw {@link RequestException}, as {@link Queues#send} does.
   *
   * @param timeout how long to block at most; {@link #FOREVER} for no limit
   * @return false if the time ran out, and nothing was sent
   */
  boolean publishEncoded(byte[] envelope, int offset, int length, long ttlMillis, Duration timeout)
      throws InterruptedException;

  default FileResult publishFile(Path file) throws InterruptedException {
    return publishFile(file, Duration.ZERO, progress -> {});
  }

  /**
   * Publishes a file of any size, in bounded memory. Up to 4 MiB, it is queued as an ordinary
   * message. A larger one is streamed: this returns once each subscriber has it, has refused it or
   * has been given up, so subscribers must be read by other threads. Whoever holds part of the same
   * content from an earlier try is sent only the rest.
   *
   * @param progress called on this thread, for a streamed file
   * @throws DunlinException if the file cannot be read
   */
  FileResult publishFile(Path file, Duration ttl, Consumer<FileProgress> progress)
      throws InterruptedException;

  /** Likewise for all of a stream, which is copied to the node's store first if it is large. */
  FileResult publishFile(InputStream in, String name, Duration ttl, Consumer<FileProgress> progress)
      throws InterruptedException;

  /** How many subscribers are known, on this node and others. */
  int subscribers();

  /** Waits until existing subscribers have had time to answer. False if the time ran out first. */
  boolean awaitDiscovery(Duration timeout) throws InterruptedException;

  /** Waits until at least {@code count} subscribers are known. False if the time ran out first. */
  boolean awaitSubscribers(int count, Duration timeout) throws InterruptedException;

  /**
   * Waits until every known subscriber has acknowledged all that was published before this call. It
   * does not wait for subscribers to be found: call {@link #awaitDiscovery} or {@link
   * #awaitSubscribers} first.
   */
  FlushResult flush(Duration timeout) throws InterruptedException;

  /** Returns at once. What was published is still delivered, for as long as the node runs. */
  @Override
  void close();
}
