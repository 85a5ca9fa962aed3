package io.dunlin.node;

import io.dunlin.core.link.CipherExercise;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The JVM uses the processor's AES instructions only in code that has been called thousands of
 * times, and until then is ten times slower. With large datagrams that takes many megabytes, so a
 * node that starts to carry bulk makes those calls at once, on a thread of their own.
 */
final class CipherWarmUp {
  private static final int BULK_BYTES = 512 << 10;
  private static final int CALLS = 20_000;
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private long bytes;

  /** Counts a datagram that was sent or received. */
  void onDatagram(int length) {
    if (bytes < BULK_BYTES && length > 1000) {
      bytes += length;
      if (bytes >= BULK_BYTES && !STARTED.getAndSet(true)) {
        Thread thread = new Thread(() -> CipherExercise.run(CALLS), "dunlin-warm-up");
        thread.setDaemon(true);
        thread.start();
      }
    }
  }
}
