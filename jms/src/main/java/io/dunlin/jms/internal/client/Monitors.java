package io.dunlin.jms.internal.client;

import java.util.function.BooleanSupplier;

/** Waits that the specification does not let an interrupt cut short, such as those of close. */
final class Monitors {
  private Monitors() {}

  /** The caller holds the monitor. An interrupt is kept for it to see afterwards. */
  static void awaitUninterruptibly(Object monitor, BooleanSupplier condition) {
    boolean interrupted = false;
    while (!condition.getAsBoolean()) {
      try {
        monitor.wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
