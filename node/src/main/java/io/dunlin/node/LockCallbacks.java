package io.dunlin.node;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads on which applications hear about locks. They start and end as they are needed. */
final class LockCallbacks {
  private static final int THREADS = 32;
  private static final long IDLE_SECONDS = 10;

  static final Executor GRANTS = pool("dunlin-lock-grant");

  /** Apart, so that work done under other locks cannot hold up word of a loss. */
  static final Executor LOSSES = pool("dunlin-lock-loss");

  private LockCallbacks() {}

  private static Executor pool(String name) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            work -> {
              Thread thread = new Thread(work, name);
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
