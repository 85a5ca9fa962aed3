package io.dunlin.node;

import java.util.concurrent.locks.Lock;

/**
 * A {@link MeshLock} as a {@link Lock}. It belongs to the thread that took it, which may take it
 * again through any view of the same lock on the same node. It has no conditions.
 *
 * <p>Taking it throws {@link LockException} if it is refused. {@code unlock} throws that if the
 * lease was lost meanwhile, since the work done under it may have overlapped another's.
 */
public interface LeaseLock extends Lock {
  /**
   * This thread's hold, for its token and its loss callback.
   *
   * @throws IllegalMonitorStateException if this thread has not taken the lock
   */
  Lease lease();
}
