package io.dunlin.core.lock.raft;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Timers.Timer;
import io.microraft.executor.RaftNodeExecutor;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * MicroRaft's executor and clock. What it schedules for later (heartbeats, elections, its own slow
 * retries) runs only while the group is in trouble, so a group that serves well, or has nothing to
 * serve, sends nothing of its own accord. Raft's safety does not depend on when timers fire.
 */
final class Tasks extends Clock implements RaftNodeExecutor {
  /** MicroRaft takes time 0 for its last heartbeat when it has had none. */
  private static final long EPOCH_MILLIS = 1_000_000;

  private record Later(long dueAt, Runnable task) {}

  private final Context context;
  private final Timer timer;
  private final LongSupplier leastDelay;
  private final Queue<Runnable> ready = new ArrayDeque<>();
  private final List<Later> later = new ArrayList<>();
  private long now;

  /** {@code timer} is set when there is something to run. No delay is under {@code leastDelay}. */
  Tasks(Context context, Timer timer, LongSupplier leastDelay) {
    this.context = context;
    this.timer = timer;
    this.leastDelay = leastDelay;
  }

  void setTime(long nowNanos) {
    now = nowNanos;
  }

  long now() {
    return now;
  }

  boolean hasReady() {
    return !ready.isEmpty();
  }

  void releaseDue() {
    later.stream().filter(it -> it.dueAt() <= now).forEach(it -> ready.add(it.task()));
    later.removeIf(it -> it.dueAt() <= now);
  }

  long nextDue() {
    return later.stream().mapToLong(Later::dueAt).min().orElse(NEVER);
  }

  void runReady() {
    for (Runnable task = ready.poll(); task != null; task = ready.poll()) {
      task.run();
    }
  }

  @Override
  public void execute(Runnable task) {
    ready.add(task);
    timer.setSoon();
  }

  @Override
  public void submit(Runnable task) {
    execute(task);
  }

  /** MicroRaft's own jitter is 100 ms, too little to keep candidates apart over several hops. */
  @Override
  public void schedule(Runnable task, long delay, TimeUnit unit) {
    long least = Math.max(unit.toNanos(delay), leastDelay.getAsLong());
    later.add(new Later(now + context.jitter(least, 2 * least), task));
  }

  @Override
  public long millis() {
    return EPOCH_MILLIS + now / MILLI;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    return this;
  }
}
