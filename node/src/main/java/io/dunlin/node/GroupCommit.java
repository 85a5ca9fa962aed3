package io.dunlin.node;

import io.dunlin.node.DiskWriter.Write;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The queue of writes and syncs. One thread at a time, the leader, takes all that is queued and
 * syncs it once. A sender that would only wait may lead, which saves two hand-offs between threads;
 * when none does, a background thread leads.
 */
final class GroupCommit implements Closeable {
  private final DiskWriter writer;
  private final Runnable onProgress;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition needed = lock.newCondition();
  private final Condition groupDone = lock.newCondition();

  // Guarded by the lock.
  private List<Write> queued = new ArrayList<>();
  private final Gathering gathering = new Gathering();
  private long requested;
  private boolean syncQueued;
  private boolean leading;
  private int volunteers;
  private boolean started;
  private boolean backgroundIsGathering;
  private boolean closed;

  private volatile long synced;
  private volatile @Nullable String failure;

  GroupCommit(DiskWriter writer, Runnable onProgress) {
    this.writer = writer;
    this.onProgress = onProgress;
  }

  void write(Write write) {
    lock.lock();
    try {
      if (failure == null) {
        queued.add(write);
        callBackground();
      }
    } finally {
      lock.unlock();
    }
  }

  long sync() {
    lock.lock();
    try {
      syncQueued = failure == null;
      callBackground();
      return ++requested;
    } finally {
      lock.unlock();
    }
  }

  long synced() {
    return synced;
  }

  @Nullable String failure() {
    return failure;
  }

  void resume() {
    failure = null;
  }

  void awaitSynced() {
    lock.lock();
    try {
      while (leading) {
        groupDone.awaitUninterruptibly();
      }
      if (syncQueued && !closed) {
        lead();
      }
    } finally {
      lock.unlock();
    }
  }

  void volunteer() {
    lock.lock();
    try {
      volunteers++;
    } finally {
      lock.unlock();
    }
  }

  boolean help() {
    lock.lock();
    try {
      volunteers--;
      if (syncQueued) {
        gathering.onArrival();
      }
      boolean leads =
          syncQueued && !leading && !closed && gathering.nanosToWait(System.nanoTime()) == 0;
      if (leads) {
        lead();
      }
      callBackground();
      return leads;
    } finally {
      lock.unlock();
    }
  }

  private boolean needsLeader() {
    return (syncQueued || !queued.isEmpty()) && !leading && !closed;
  }

  private void callBackground() {
    if (volunteers == 0 && !backgroundIsGathering && needsLeader()) {
      if (!started) {
        Thread thread = new Thread(this::runBackground, "dunlin-disk");
        thread.setDaemon(true);
        thread.start();
        started = true;
      }
      needed.signal();
    }
  }

  private void runBackground() {
    while (leadWhenNeeded()) {
      onProgress.run();
    }
  }

  /** Returns true after a sync or a failure, and false once closed. */
  private boolean leadWhenNeeded() {
    lock.lock();
    try {
      while (!closed) {
        if (!needsLeader()) {
          needed.awaitUninterruptibly();
        } else if (!awaitCompany() && lead()) {
          return true;
        }
      }
      return false;
    } finally {
      lock.unlock();
    }
  }

  /** Says whether it waited. The last sender to come usually leads meanwhile. */
  private boolean awaitCompany() {
    long waitNanos = gathering.nanosToWait(System.nanoTime());
    if (waitNanos == 0) {
      return false;
    }
    backgroundIsGathering = true;
    lock.unlock();
    LockSupport.parkNanos(waitNanos);
    lock.lock();
    backgroundIsGathering = false;
    return true;
  }

  /** Does one group, without the lock meanwhile. Returns whether there is news for the engine. */
  private boolean lead() {
    List<Write> group = queued;
    boolean syncs = syncQueued;
    long number = requested;
    queued = new ArrayList<>();
    syncQueued = false;
    leading = true;
    if (syncs) {
      gathering.onSyncBegun();
    }
    lock.unlock();
    long beganNanos = System.nanoTime();
    String problem = "an error in Java";
    try {
      writer.write(group, syncs);
      problem = null;
    } catch (IOException e) {
      problem = Text.reason(e);
      writer.close();
    } finally {
      lock.lock();
      if (syncs) {
        gathering.onSyncEnded(beganNanos, System.nanoTime());
      }
      finish(syncs ? number : synced, problem);
    }
    return syncs || problem != null;
  }

  private void finish(long number, @Nullable String problem) {
    leading = false;
    groupDone.signalAll();
    if (problem == null) {
      synced = number;
    } else {
      queued.clear();
      syncQueued = false;
      failure = problem;
    }
  }

  /** Drops what is queued, and returns once nothing is being written. */
  @Override
  public void close() {
    lock.lock();
    try {
      closed = true;
      needed.signal();
      while (leading) {
        groupDone.awaitUninterruptibly();
      }
    } finally {
      lock.unlock();
    }
  }
}
