package io.dunlin.node;

import io.dunlin.core.message.Selector;
import io.dunlin.core.stream.Gap;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the topics that match one pattern: each message once, in order per publishing node, topic
 * and priority. Expired messages are skipped. Any thread may call it.
 *
 * <p>After a close of this subscriber or its node, {@code poll} and the timed {@code receive}
 * return null at once. If a fault stopped the node, they throw {@link DunlinException}.
 */
public interface Subscriber extends AutoCloseable {
  String pattern();

  /**
   * Waits for the next message.
   *
   * @throws DunlinException if this subscriber or its node is closed, before or meanwhile
   */
  Message receive() throws InterruptedException;

  /** The next message, or null if the time runs out or this subscriber is closed. */
  @Nullable Message receive(Duration timeout) throws InterruptedException;

  /** The next message, or null if none is here now. */
  @Nullable Message poll();

  /** Acknowledges every message received so far. Cheap enough to call for each. */
  void acknowledge();

  /**
   * Sets what runs when a message arrives after {@link #poll} has returned null, and when the node
   * stops. It runs once at this call too, and may run needlessly. It runs on the node's thread, so
   * it must only wake another, as {@code LockSupport.unpark} does.
   */
  void onAvailable(@Nullable Runnable wake);

  /**
   * Sets who hears of messages that will never arrive, besides the log. It is called from {@code
   * poll} or {@code receive}, at the gap's place among the messages.
   */
  void onGap(@Nullable Consumer<Gap> listener);

  /**
   * Has files of any size saved in a folder. Each appears there when it is whole, and is then
   * received as a message that has a {@link Message#savedFile}. Call it before the first receive.
   *
   * @throws UsageException if the folder cannot be made or written
   */
  void saveFiles(Path folder);

  /**
   * Has each streamed file written to the stream that {@code target} gives for it, once it is whole
   * and verified, and then received as a message with no body. The stream is flushed and left open.
   * A small file still has its body. Call it before the first receive.
   */
  void streamFiles(Function<Message, OutputStream> target);

  /** Sets who hears how streamed files advance. It is called on a thread of each transfer. */
  void onFileProgress(@Nullable Consumer<FileProgress> listener);

  /** Says what the application's selector made of a message, so that {@code why} can name it. */
  void noteSelection(Selector selector, boolean selected);

  /** How many messages the gaps so far have held. */
  long missed();

  boolean isClosed();

  /** Sends acknowledgements that are due, and ends the subscription. */
  @Override
  void close();
}
