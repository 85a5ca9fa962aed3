package io.dunlin.node;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.dunlin.core.Engine;
import io.dunlin.core.base.Nanos;
import io.dunlin.node.spi.Berth;
import io.dunlin.node.spi.Clock;
import io.dunlin.node.spi.Killed;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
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
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The lock under which the engine is touched, and the thread that keeps it going. Each turn reads
 * sockets, runs tasks and timers, polls the engine, and checks what is being waited for; then the
 * thread parks, without the lock. A thread that makes a {@link #call} takes a turn itself, so a
 * request costs no hand-off.
 *
 * <p>Any thread may call {@link #execute}, the calls, {@link #await}, {@link #stop} and the clock.
 * The rest is "for the loop": for whoever holds the lock, or the starting thread before {@link
 * #start}.
 */
final class EventLoop {

  private record Timer(long dueNanos, Runnable action) implements Comparable<Timer> {
    @Override
    public int compareTo(Timer other) {
      return Long.compare(dueNanos, other.dueNanos);
    }
  }

  private final Clock clock;
  private final long startNanos;

  /** Null if a simulator takes the turns. */
  private final @Nullable Readiness readiness;

  private final Runnable wakeUp;

  // This lock guards the engine, and the fields that follow it.
  private final ReentrantLock engineLock = new ReentrantLock();
  private final PriorityQueue<Timer> timers = new PriorityQueue<>();
  private final Queue<LongPredicate> watches = new ArrayDeque<>();
  private final Queue<Runnable> deferred = new ArrayDeque<>();
  private final Coalescer coalescer = new Coalescer();
  private List<Runnable> running = new ArrayList<>();
  private List<Runnable> signals = new ArrayList<>();
  private LongUnaryOperator poll = now -> Nanos.NEVER;
  private LongPredicate isExact = due -> false;
  private long nextTurnNanos;
  private boolean reentered;

  // This one guards the three fields that follow it, and the writing of the two after them.
  private final Object lock = new Object();
  private final Set<CompletableFuture<?>> callers =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private List<Runnable> tasks = new ArrayList<>();
  private boolean parked;
  private volatile boolean hasTasks;
  private volatile boolean stopping;

  private volatile @Nullable LongSupplier sleptNanos;
  private volatile @Nullable Thread thread;
  private volatile @Nullable Throwable fault;

  EventLoop() throws IOException {
    clock = Clock.SYSTEM;
    startNanos = clock.nanoTime();
    readiness = new Readiness();
    wakeUp = readiness::wakeUp;
  }

  /** A loop to be {@link #drivenFromOutside}, by whoever hears {@code wakeUp}. */
  EventLoop(Clock clock, Runnable wakeUp) {
    this.clock = clock;
    this.wakeUp = wakeUp;
    startNanos = clock.nanoTime();
    readiness = null;
  }

  Clock clock() {
    return clock;
  }

  Epoch epoch() {
    return new Epoch(clock, originNanos());
  }

  /** The reading of {@link Clock#nanoTime} at which the clock began. */
  long startNanos() {
    return startNanos;
  }

  /** What to take from {@link Clock#nanoTime} to get the clock. */
  long originNanos() {
    LongSupplier slept = sleptNanos;
    return slept == null ? startNanos : startNanos - slept.getAsLong();
  }

  /** From now on, the clock also counts the time for which the machine is suspended. */
  void countSleep(LongSupplier slept) {
    sleptNanos = slept;
  }

  long nowNanos() {
    return clock.nanoTime() - originNanos();
  }

  Coalescer coalescer() {
    return coalescer;
  }

  /** Starts the thread, whose last act is {@code onStop}. */
  void start(String name, Engine engine, Runnable onStop) {
    poll = engine::poll;
    isExact = engine::isExact;
    Thread started = new Thread(() -> run(onStop), name);
    started.setDaemon(true);
    thread = started;
    started.start();
  }

  /** In place of {@link #start}: whoever calls the result is the loop's thread meanwhile. */
  Berth.Loop drivenFromOutside(Engine engine, Runnable onStop) {
    poll = engine::poll;
    return new Driven(onStop);
  }

  /** Whether this thread must not wait for the node, because the node would wait for it. */
  boolean isCurrentThread() {
    return engineLock.isHeldByCurrentThread() || Thread.currentThread().equals(thread);
  }

  /** Queues a task behind all earlier ones. A loop that has stopped drops it. */
  void execute(Runnable task) {
    boolean wake;
    synchronized (lock) {
      if (stopping) {
        return;
      }
      tasks.add(task);
      hasTasks = true;
      wake = parked;
      parked = false;
    }
    if (wake) {
      wakeUp.run();
    }
  }

  /**
   * Runs a short task on this thread, after all that were queued, and then takes a turn. A {@link
   * DunlinException} from the task goes to the caller; anything else stops the node.
   */
  <T> T call(Supplier<T> task) {
    return enter(task, false);
  }

  /** Like {@link #call}, but calls that come back to back share a turn, and so their datagrams. */
  <T> T callStreaming(Supplier<T> task) {
    return enter(task, true);
  }

  /** Like {@link #call}, but does nothing once the loop has stopped. */
  void callIfRunning(Runnable task) {
    try {
      call(
          () -> {
            task.run();
            return true;
          });
    } catch (DunlinException e) {
      if (!stopping) {
        throw e;
      }
    }
  }

  /** Takes a turn on this thread, unless the loop has stopped or has yet to start. */
  void turnNow() {
    if (thread != null) {
      callIfRunning(() -> {});
    }
  }

  private <T> T enter(Supplier<T> task, boolean streaming) {
    if (engineLock.isHeldByCurrentThread()) {
      requireRunning();
      reentered = true;
      return task.get();
    }
    engineLock.lock();
    try {
      requireRunning();
      return runAndTurn(task, streaming);
    } finally {
      unlock();
    }
  }

  private <T> T runAndTurn(Supplier<T> task, boolean streaming) {
    DunlinException refusal;
    try {
      runTasks();
      try {
        T result = task.get();
        settle(streaming);
        return result;
      } catch (DunlinException e) {
        refusal = e;
      }
      settle(false);
    } catch (Throwable e) {
      fail(e);
      throw stoppedError();
    }
    throw refusal;
  }

  /** Follows a call up, and wakes the loop's thread only if it would now sleep too long. */
  private void settle(boolean streaming) {
    long now = nowNanos();
    long dueNanos = now + Nanos.MILLI;
    try {
      if (coalescer.mayPostponeTurn(streaming, now)) {
        runDeferred();
      } else {
        dueNanos = turn();
        coalescer.onCallersTurnEnded(nowNanos());
      }
    } catch (DunlinException e) {
      throw new IllegalStateException("a turn was cut short", e);
    }
    if (dueNanos < nextTurnNanos) {
      nextTurnNanos = dueNanos;
      signalAfterUnlock(wakeUp);
    }
  }

  private void unlock() {
    if (signals.isEmpty()) {
      engineLock.unlock();
      return;
    }
    List<Runnable> due = signals;
    try {
      signals = new ArrayList<>();
    } finally {
      engineLock.unlock();
    }
    due.forEach(Runnable::run);
  }

  private void requireRunning() {
    if (stopping) {
      throw stoppedError();
    }
  }

  private void fail(Throwable cause) {
    if (fault == null) {
      fault = cause;
    }
    stop();
  }

  /** Waits for a condition that the loop tests after each poll. False if the time runs out. */
  boolean await(LongPredicate condition, Duration timeout) throws InterruptedException {
    CompletableFuture<Boolean> met = enlist();
    execute(() -> watch(now -> met.isDone() || (condition.test(now) && met.complete(true))));
    try {
      return clock.get(met, NANOSECONDS.convert(timeout));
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
      requireRunning();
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
    wakeUp.run();
  }

  boolean isRunning() {
    return !stopping;
  }

  /** What broke the loop, if anything did. */
  @Nullable Throwable fault() {
    return fault;
  }

  DunlinException stoppedError() {
    Throwable cause = fault;
    if (cause instanceof Killed) {
      return new DunlinException(String.valueOf(cause.getMessage()), cause);
    }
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
    readiness().register(channel, onReadable);
  }

  void after(long delayNanos, Runnable action) {
    timers.add(new Timer(nowNanos() + delayNanos, action));
  }

  /** Calls {@code done} with the time after each poll, until it returns true. */
  void watch(LongPredicate done) {
    watches.add(done);
  }

  int watchCount() {
    return watches.size();
  }

  /** Runs an action once the engine has returned from the current batch of calls. */
  void defer(Runnable action) {
    deferred.add(action);
  }

  /** Wakes a thread once the lock is free, so that it does not at once block on the lock. */
  void signalAfterUnlock(Runnable signal) {
    signals.add(signal);
  }

  /** Frees the selector, and with it the ports of channels that were closed before. */
  void release() {
    readiness().close();
  }

  private void run(Runnable onStop) {
    try {
      while (!stopping) {
        takeTurnAndPark();
      }
    } catch (Throwable e) {
      fail(e);
    }
    windUp(onStop);
  }

  private void windUp(Runnable onStop) {
    // Whoever takes the lock after this finds the loop stopped.
    engineLock.lock();
    try {
      synchronized (lock) {
        tasks.clear();
        for (CompletableFuture<?> caller : callers) {
          caller.completeExceptionally(stoppedError());
        }
      }
    } finally {
      engineLock.unlock();
      // Memory may have run out, and the JVM's exit waits for this.
      onStop.run();
    }
  }

  private void takeTurnAndPark() throws IOException {
    long dueNanos;
    long pauseNanos;
    boolean exact;
    engineLock.lock();
    try {
      if (stopping) {
        return;
      }
      readiness().read();
      dueNanos = turn();
      long now = nowNanos();
      if (coalescer.areCallsStreaming(now)) {
        // Or the next call that postpones its turn would wake this thread at once.
        dueNanos = Math.min(dueNanos, now + Nanos.MILLI);
      }
      nextTurnNanos = dueNanos;
      pauseNanos = coalescer.endTurn();
      exact = isExact.test(dueNanos);
    } catch (Throwable e) {
      // Before the lock goes, so that nobody meets a broken engine.
      fail(e);
      return;
    } finally {
      unlock();
    }
    park(dueNanos, exact, pauseNanos);
  }

  /** Returns when the next turn is due. */
  private long turn() {
    runDeferred();
    runTasks();
    long now = nowNanos();
    while (!timers.isEmpty() && timers.element().dueNanos() <= now) {
      timers.remove().action().run();
    }
    now = nowNanos();
    reentered = false;
    long dueNanos = poll.applyAsLong(now);
    runDeferred();
    if (!watches.isEmpty()) {
      runWatches(nowNanos());
      // Asking the engine for room or discovery sets its timers, so the deadline may have moved.
      dueNanos = poll.applyAsLong(nowNanos());
      runDeferred();
    }
    if (reentered) {
      return now;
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
    if (!hasTasks) {
      return;
    }
    synchronized (lock) {
      hasTasks = false;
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

  private Readiness readiness() {
    return Objects.requireNonNull(readiness, "a simulated node has no sockets");
  }

  private void park(long dueNanos, boolean exact, long pauseNanos) throws IOException {
    // An interrupt means nothing to this thread, but left set it would end every wait at once.
    Thread.interrupted();
    if (pauseNanos > 0) {
      LockSupport.parkNanos(pauseNanos);
    }
    long now = nowNanos();
    boolean idle = pauseNanos == 0 && dueNanos > now;
    synchronized (lock) {
      idle &= tasks.isEmpty();
      parked = idle;
    }
    if (!idle) {
      readiness().check();
      return;
    }
    readiness().await(dueNanos - now, exact);
    synchronized (lock) {
      parked = false;
    }
  }

  private final class Driven implements Berth.Loop {
    private final Runnable onStop;
    private boolean woundUp;

    Driven(Runnable onStop) {
      this.onStop = onStop;
    }

    @Override
    public long turn(Runnable input) {
      thread = Thread.currentThread();
      try {
        long dueNanos = takeTurn(input);
        if (stopping && !woundUp) {
          woundUp = true;
          windUp(onStop);
        }
        return stopping || dueNanos == Nanos.NEVER ? Long.MAX_VALUE : startNanos + dueNanos;
      } finally {
        thread = null;
      }
    }

    private long takeTurn(Runnable input) {
      engineLock.lock();
      try {
        if (!stopping) {
          input.run();
          nextTurnNanos = EventLoop.this.turn();
        }
        synchronized (lock) {
          parked = !hasTasks;
          return parked ? nextTurnNanos : nowNanos();
        }
      } catch (Throwable e) {
        fail(e);
        return Nanos.NEVER;
      } finally {
        unlock();
      }
    }

    @Override
    public long nowNanos() {
      return EventLoop.this.nowNanos();
    }

    @Override
    public void kill(Killed cause) {
      fail(cause);
    }
  }
}
