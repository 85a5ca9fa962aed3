package io.dunlin.node;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One consumer of a queue or a stored subscription. Any thread may call it. It asks for nothing
 * until the first {@code receive} or {@code poll}. Nothing is acknowledged for the application.
 *
 * <p>After a close of this receiver or its node, {@code poll} and the timed {@code receive} return
 * null at once. If a fault stopped the node, they throw {@link DunlinException}.
 */
public interface Receiver extends AutoCloseable {
  /**
   * Waits for the next message.
   *
   * @throws DunlinException if this receiver or its node is closed, before or meanwhile
   */
  Received receive() throws InterruptedException;

  /** The next message, or null if the time runs out or this receiver is closed. */
  @Nullable Received receive(Duration timeout) throws InterruptedException;

  /** The next message, or null if none is here now. */
  @Nullable Received poll();

  /**
   * Like the timed {@code receive}, but returns null as soon as every owner within reach has said
   * that it has nothing.
   */
  @Nullable Received receiveIfAny(Duration timeout) throws InterruptedException;

  /** Whether a null from {@link #poll} means that no owner within reach had a message. */
  boolean isCurrent();

  /**
   * Sets what runs when it is worth polling again after a null, when {@link #isCurrent} turns true,
   * and at a close. It runs once at this call too, and may run needlessly. It runs on any thread
   * that calls the node, so it must only wake another thread, as {@code LockSupport.unpark} does.
   */
  void onAvailable(@Nullable Runnable wake);

  /** Gives back what was fetched ahead, and asks for no more until the next poll or receive. */
  void pause();

  boolean isClosed();

  /** Gives back what was fetched ahead. Messages already received can still be settled. */
  @Override
  void close();
}
