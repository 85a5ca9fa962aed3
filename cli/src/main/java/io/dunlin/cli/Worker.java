package io.dunlin.cli;

import io.dunlin.node.DunlinException;
import io.dunlin.node.Node;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs a command's work on a thread of its own. Nothing interrupts a read or write of a standard
 * stream, so this is what lets a timeout, a signal or a fault in the node end a blocked command.
 */
final class Worker {
  /** Time for interrupted work to finish a write. */
  private static final long LAST_WRITE_MILLIS = 300;

  enum Ending {
    FINISHED,
    TIMED_OUT,
    STOPPED;

    String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  interface Work {
    void run() throws InterruptedException;
  }

  private Worker() {}

  /** Waits for the work to end, and throws what it threw. */
  static Ending run(Node node, Duration timeout, Work work) {
    CompletableFuture<Ending> ending = new CompletableFuture<>();
    Thread thread = new Thread(() -> perform(work, ending), "dunlin-command");
    thread.setDaemon(true);
    thread.start();
    try {
      Object first =
          CompletableFuture.anyOf(node.stopped(), ending)
              .get(timeout.toNanos(), TimeUnit.NANOSECONDS);
      return first instanceof Ending result ? result : Ending.STOPPED;
    } catch (TimeoutException e) {
      return Ending.TIMED_OUT;
    } catch (InterruptedException e) {
      return Ending.STOPPED;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      if (node.stopped().isCompletedExceptionally()) {
        throw new DunlinException("the node stopped on a fault: " + e.getCause(), e);
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } finally {
      stop(thread);
    }
  }

  private static void perform(Work work, CompletableFuture<Ending> ending) {
    try {
      work.run();
      ending.complete(Ending.FINISHED);
    } catch (InterruptedException e) {
      ending.complete(Ending.STOPPED);
    } catch (RuntimeException | Error e) {
      ending.completeExceptionally(e);
    }
  }

  private static void stop(Thread thread) {
    thread.interrupt();
    try {
      thread.join(LAST_WRITE_MILLIS);
    } catch (InterruptedException e) {
      // The command is ending already, which is all that an interrupt asks.
    }
  }
}
