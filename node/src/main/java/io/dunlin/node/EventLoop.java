package io.dunlin.node;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.dunlin.core.Engine;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that touches the engine. Each turn reads sockets, runs tasks and timers, polls the
 * engine, and checks what is being waited for; then the thread parks.
 *
 * <p>Any thread may call {@link #execute}, {@link #call}, {@link #await}, {@link #stop} and the
 * clock. The rest is for the loop itself, or for the starting thread before {@link #start}.
 */
final class EventLoop {
  private static final long MILLISECOND_NANOS = 1_000_000;

  private record Timer(long dueNanos, Runnable action) implements Comparable<Timer> {
    @Override
    public int compareTo(Timer other) {
      return Long.compare(dueNanos, other.dueNanos);
    }
  }

  private final long originNanos = System.nanoTime();
  private final Selector selector;
  private final PriorityQueue<Timer> timers = new PriorityQueue<>();
  private final Queue<LongPredicate> watches = new ArrayDeque<>();
  private final Queue<Runnable> deferred = new ArrayDeque<>();
  private final Coalescer coalescer = new Coalescer();
  private List<Runnable> running = new ArrayList<>();

  // The lock guards the three fields that follow it, and the writing of the fourth.
  private final Object lock = new Object();
  private final Set<CompletableFuture<?>> callers =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private List<Runnable> tasks = new ArrayList<>();
  private boolean parked;
  private volatile boolean stopping;

  private volatile @Nullable Thread thread;
  private volatile @Nullable Throwable fault;

  EventLoop() throws IOException {
    selector = Selector.open();
  }

  long originNanos() {
    return originNanos;
  }

  long nowNanos() {
    return System.nanoTime() - originNanos;
  }

  Coalescer coalescer() {
    return coalescer;
  }

  /** Starts the thread, whose last act is {@code onStop}. */
  void start(String name, Engine engine, Runnable onStop) {
    Thread started = new Thread(() -> run(engine, onStop), name);
    started.setDaemon(true);
    thread = started;
    started.start();
  }

  boolean isCurrentThread() {
    return Thread.currentThread().equals(thread);
  }

  /** Queues a task behind all earlier ones. A loop that has stopped drops it. */
  void execute(Runnable task) {
    boolean wake;
    synchronized (lock) {
      if (stopping) {
        return;
      }
      tasks.add(task);
      wake = parked;
      parked = false;
    }
    if (wake) {
      selector.wakeup();
    }
  }

  /** Runs a short task on the loop. A {@link DunlinException} goes to the caller. */
  <T> T call(Supplier<T> task) {
    if (isCurrentThread()) {
      if (stopping) {
        throw stoppedError();
      }
      return task.get();
    }
    CompletableFuture<T> result = enlist();
    execute(
        () -> {
          try {
            result.complete(task.get());
          } catch (DunlinException e) {
            result.completeExceptionally(e);
          }
        });
    try {
      return result.join();
    } catch (CompletionException e) {
      throw (DunlinException) Objects.requireNonNull(e.getCause());
    } finally {
      dismiss(result);
    }
  }

  /** Waits for a condition that the loop tests after each poll. False if the time runs out. */
  boolean await(LongPredicate condition, Duration timeout) throws InterruptedException {
    CompletableFuture<Boolean> met = enlist();
    execute(() -> watch(now -> met.isDone() || (condition.test(now) && met.complete(true))));
    try {
      return met.get(NANOSECONDS.convert(timeout), NANOSECONDS);
    } catch (TimeoutException e) {
      // However short the timeout, the condition is tested once.
      return call(() -> condition.test(nowNanos()));
    } catch (ExecutionException e) {
      throw stoppedError();
    } finally {
      dismiss(met);
    }
  }

  private <T> CompletableFuture<T> enlist() {
    CompletableFuture<T> caller = new CompletableFuture<>();
    synchronized (lock) {
      if (stopping) {
        throw stoppedError();
      }
      callers.add(caller);
    }
    return caller;
  }

  @SuppressWarnings("CollectionUndefinedEquality") // An identity set.
  private void dismiss(CompletableFuture<?> caller) {
    caller.cancel(false);
    synchronized (lock) {
      callers.remove(caller);
    }
  }

  /** Ends the loop after its current turn. */
  void stop() {
    synchronized (lock) {
      stopping = true;
    }
    selector.wakeup();
  }

  /** What broke the loop, if anything did. */
  @Nullable Throwable fault() {
    return fault;
  }

  DunlinException stoppedError() {
    Throwable cause = fault;
    if (cause == null) {
      return new DunlinException("the node is closed; start another to go on");
    }
    String advice =
        cause instanceof OutOfMemoryError
            ? "give Java a larger heap (-Xmx) or lower retention-size"
            : "restart it, and report this with its log";
    return new DunlinException(
        "the node stopped on a fault, " + Text.quote(cause) + "; " + advice, cause);
  }

  void register(SelectableChannel channel, Runnable onReadable) throws IOException {
    channel.register(selector, SelectionKey.OP_READ, onReadable);
  }

  void after(long delayNanos, Runnable action) {
    timers.add(new Timer(nowNanos() + delayNanos, action));
  }

  /** Calls {@code done} with the time after each poll, until it returns true. */
  void watch(LongPredicate done) {
    watches.add(done);
  }

  /** Runs an action once the engine has returned from the current batch of calls. */
  void defer(Runnable action) {
    deferred.add(action);
  }

  /** Frees the selector, and with it the ports of channels that were closed before. */
  void release() {
    Resources.close(selector);
  }

  private void run(Engine engine, Runnable onStop) {
    try {
      while (!stopping) {
        park(turn(engine));
      }
    } catch (Throwable e) {
      fault = e;
    }
    try {
      stop();
      synchronized (lock) {
        tasks.clear();
        for (CompletableFuture<?> caller : callers) {
          caller.completeExceptionally(stoppedError());
        }
      }
    } finally {
      // Memory may have run out, and the JVM's exit waits for this.
      onStop.run();
    }
  }

  /** Returns when the next turn is due. */
  private long turn(Engine engine) {
    runDeferred();
    runTasks();
    long now = nowNanos();
    while (!timers.isEmpty() && timers.element().dueNanos() <= now) {
      timers.remove().action().run();
    }
    now = nowNanos();
    long dueNanos = engine.poll(now);
    runDeferred();
    if (!watches.isEmpty()) {
      runWatches(now);
      // Asking the engine for room or discovery sets its timers, so the deadline may have moved.
      dueNanos = engine.poll(now);
      runDeferred();
    }
    return timers.isEmpty() ? dueNanos : Math.min(dueNanos, timers.element().dueNanos());
  }

  private void runWatches(long now) {
    for (int left = watches.size(); left > 0; left--) {
      LongPredicate watch = watches.remove();
      if (!watch.test(now)) {
        watches.add(watch);
      }
    }
  }

  private void runTasks() {
    synchronized (lock) {
      parked = false;
      List<Runnable> queued = tasks;
      tasks = running;
      running = queued;
    }
    for (int i = 0; i < running.size(); i++) {
      running.get(i).run();
    }
    running.clear();
  }

  private void runDeferred() {
    while (!deferred.isEmpty()) {
      deferred.remove().run();
    }
  }

  private static void read(SelectionKey key) {
    ((Runnable) key.attachment()).run();
  }

  private void park(long dueNanos) throws IOException {
    boolean idle = !coalescer.pauseIfStreaming();
    long now = nowNanos();
    synchronized (lock) {
      idle &= dueNanos > now && tasks.isEmpty();
      parked = idle;
    }
    // An interrupt means nothing to this thread, but left set it would make every select return.
    Thread.interrupted();
    if (idle) {
      // A selector counts whole milliseconds. Rounding down would spin.
      selector.select(EventLoop::read, (dueNanos - now - 1) / MILLISECOND_NANOS + 1);
    } else {
      selector.selectNow(EventLoop::read);
    }
  }
}
