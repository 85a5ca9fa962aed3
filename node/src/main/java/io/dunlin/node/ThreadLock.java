package io.dunlin.node;

import io.dunlin.core.lock.LockSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import org.jspecify.annotations.Nullable;

/** Ties leases to the threads that take them. */
final class ThreadLock implements LeaseLock {
  private static final ThreadLocal<List<Hold>> HOLDS = ThreadLocal.withInitial(ArrayList::new);

  record Pair(Lock readLock, Lock writeLock) implements ReadWriteLock {}

  private static final class Hold {
    private final Locks node;
    private final List<LockSpec> specs;
    private final Lease lease;
    private long depth = 1;

    private Hold(Locks node, List<LockSpec> specs, Lease lease) {
      this.node = node;
      this.specs = specs;
      this.lease = lease;
    }
  }

  private final MeshLock lock;
  private final Locks node;

  ThreadLock(MeshLock lock, Locks node) {
    this.lock = lock;
    this.node = node;
  }

  @Override
  public void lock() {
    takeUninterruptibly(Publisher.FOREVER);
  }

  @Override
  public void lockInterruptibly() throws InterruptedException {
    take(Publisher.FOREVER);
  }

  @Override
  public boolean tryLock() {
    return takeUninterruptibly(Duration.ZERO);
  }

  @Override
  public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
    return take(Duration.ofNanos(unit.toNanos(time)));
  }

  @Override
  public void unlock() {
    Hold hold = requireHold();
    Optional<LockException> loss = hold.lease.loss();
    if (--hold.depth == 0) {
      HOLDS.get().remove(hold);
      hold.lease.close();
    }
    throwIfPresent(loss);
  }

  @Override
  public Lease lease() {
    return requireHold().lease;
  }

  @Override
  public Condition newCondition() {
    throw new UnsupportedOperationException("a mesh lock has no conditions; signal by a topic");
  }

  @Override
  public String toString() {
    return lock.toString();
  }

  /** An interrupt costs the thread its place in line, and no more. */
  private boolean takeUninterruptibly(Duration timeout) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return take(timeout);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean take(Duration timeout) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    Hold hold = find();
    if (hold != null) {
      throwIfPresent(hold.lease.loss());
      hold.depth++;
      return true;
    }
    if (timeout.equals(Publisher.FOREVER)) {
      requireNoDeadlock();
    }
    Lease lease = lock.tryAcquire(timeout);
    if (lease != null) {
      HOLDS.get().add(new Hold(node, lock.specs(), lease));
    }
    return lease != null;
  }

  private void requireNoDeadlock() {
    for (Hold hold : HOLDS.get()) {
      for (LockSpec held : hold.specs) {
        if (lock.specs().stream().anyMatch(spec -> spec.name().equals(held.name()))) {
          throw new UsageException(
              "this thread holds lock "
                  + Text.quote(held.name())
                  + " in another way, and would wait for itself; unlock that first");
        }
      }
    }
  }

  private @Nullable Hold find() {
    for (Hold hold : HOLDS.get()) {
      if (hold.node.equals(node) && hold.specs.equals(lock.specs())) {
        return hold;
      }
    }
    return null;
  }

  private Hold requireHold() {
    Hold hold = find();
    if (hold == null) {
      throw new IllegalMonitorStateException("this thread does not hold " + lock);
    }
    return hold;
  }

  private static void throwIfPresent(Optional<LockException> loss) {
    if (loss.isPresent()) {
      throw new LockException(loss.get().kind(), String.valueOf(loss.get().getMessage()));
    }
  }
}
