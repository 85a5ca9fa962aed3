package io.dunlin.node;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stages of a clean exit, each begun when the one before is over. For the loop. */
final class Exit {
  private static final long CHECK_NANOS = 10_000_000;

  private final EventLoop loop;
  private final Queue<Supplier<LongPredicate>> stages = new ArrayDeque<>();
  private @Nullable LongPredicate isOver;

  Exit(EventLoop loop) {
    this.loop = loop;
  }

  /** Adds a stage, which begins by returning the test of its end. */
  Exit then(Supplier<LongPredicate> stage) {
    stages.add(stage);
    return this;
  }

  Exit then(Runnable begin, LongPredicate over) {
    return then(
        () -> {
          begin.run();
          return over;
        });
  }

  Exit thenAtMost(long limitNanos, Runnable begin, LongPredicate over) {
    return then(
        () -> {
          begin.run();
          long byNanos = loop.nowNanos() + limitNanos;
          return now -> over.test(now) || now >= byNanos;
        });
  }

  /** Goes through the stages, and then stops the loop. */
  void run() {
    loop.watch(unused -> advance());
    tick();
  }

  /** A stage may end by the clock, or on another thread. */
  private void tick() {
    loop.after(CHECK_NANOS, this::tick);
  }

  private boolean advance() {
    while (isOver == null || isOver.test(loop.nowNanos())) {
      if (stages.isEmpty()) {
        loop.stop();
        return true;
      }
      isOver = stages.remove().get();
    }
    return false;
  }
}
