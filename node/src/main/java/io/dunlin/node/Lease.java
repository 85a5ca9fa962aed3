package io.dunlin.node;

import io.dunlin.core.lock.Fence;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A hold on a lock, which its node renews until it is closed or lost. It belongs to no thread.
 *
 * <p>A thread can pause between testing a lease and acting on it. Only a resource that checks the
 * {@link #token} is safe from that.
 */
public interface Lease extends AutoCloseable {
  /**
   * The fencing token of the first lock. It rises with each grant of a {@link #slot}, except that
   * the holders in one turn of a group share one. It is 0 if the protocol has none.
   */
  default long token() {
    return fences().get(0).token();
  }

  /** Which of the first lock's permits this is, from 0. */
  default int slot() {
    return fences().get(0).slot();
  }

  /** One for each lock, in the order in which they were named. */
  List<Fence> fences();

  /** Whether it is still held, by a clock that counts suspend. Once false, it stays false. */
  default boolean isValid() {
    return !remaining().isZero();
  }

  /**
   * How long it would last with no further renewal: zero once it has ended, and {@link
   * Publisher#FOREVER} if it is pinned or its protocol has no leases.
   */
  Duration remaining();

  /** Why it ended before it was closed, if it did. */
  Optional<LockException> loss();

  /**
   * Calls this once if the lease is lost, even if that has already happened. The call comes on a
   * thread that holds none of the node's locks, so it may block.
   */
  Lease onLost(Consumer<LockException> callback);

  /** Releases, without waiting for the voters. A second call does nothing. */
  @Override
  void close();
}
