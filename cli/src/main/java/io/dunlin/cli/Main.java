package io.dunlin.cli;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The process around a command: real streams, signals and the exit code. */
public final class Main {
  /** How long a signal lets a command tidy up. A node's own close gives up sooner when stuck. */
  private static final long STOP_SECONDS = 30;

  private final Thread commandThread = Thread.currentThread();
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile int exitCode = Command.FAILED;

  private Main() {}

  public static void main(String[] arguments) {
    // The built-in converters load java.sql and java.time by reflection, and none is used.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time|nio)\\..*");
    System.exit(new Main().run(arguments));
  }

  private int run(String[] arguments) {
    Runtime.getRuntime().addShutdownHook(new Thread(this::onShutdown, "dunlin-signal"));
    try {
      exitCode =
          Dunlin.run(
              new Streams(
                  new FileInputStream(FileDescriptor.in),
                  new FileOutputStream(FileDescriptor.out),
                  System.err,
                  System.getenv()),
              arguments);
      return exitCode;
    } finally {
      finished.countDown();
    }
  }

  private void onShutdown() {
    if (finished.getCount() == 0) {
      return;
    }
    commandThread.interrupt();
    try {
      finished.await(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    // After a signal, only this can choose the exit code.
    Runtime.getRuntime().halt(exitCode);
  }
}
