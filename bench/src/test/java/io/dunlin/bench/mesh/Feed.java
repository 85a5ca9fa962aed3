package io.dunlin.bench.mesh;

import io.dunlin.bench.testbed.Program;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Writes lines to a publisher from a thread of its own. The last third is held back until {@link
 * #release}, so that a fault made before then is sure to fall mid-stream.
 */
final class Feed {
  private final CountDownLatch released = new CountDownLatch(1);

  private Feed() {}

  /** Numbered lines of varied length, that do not compress. */
  static List<String> lines(int count, int meanBytes) {
    SplittableRandom random = new SplittableRandom(count);
    return IntStream.range(0, count)
        .mapToObj(
            number -> {
              byte[] noise = new byte[random.nextInt(meanBytes)];
              random.nextBytes(noise);
              return number + " " + HexFormat.of().formatHex(noise);
            })
        .toList();
  }

  static long bytes(List<String> lines) {
    return lines.stream().mapToLong(String::length).sum();
  }

  static int heldFrom(List<String> lines) {
    return lines.size() * 2 / 3;
  }

  /** Writes everything as fast as the publisher reads. */
  static void flatOut(Program pub, List<String> lines) {
    spread(pub, lines, Duration.ZERO).release();
  }

  /** Writes evenly over this long. */
  static Feed spread(Program pub, List<String> lines, Duration over) {
    Feed feed = new Feed();
    Thread thread = new Thread(() -> feed.write(pub, lines, over.toNanos() / lines.size()), "feed");
    thread.setDaemon(true);
    thread.start();
    return feed;
  }

  void release() {
    released.countDown();
  }

  private void write(Program pub, List<String> lines, long intervalNanos) {
    try {
      for (int i = 0; i < lines.size(); i++) {
        if (i == heldFrom(lines)) {
          released.await();
        }
        pub.writeLine(lines.get(i));
        LockSupport.parkNanos(intervalNanos);
      }
      pub.closeInput();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
