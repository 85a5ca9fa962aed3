package io.dunlin.bench.queues;

import io.dunlin.bench.queues.Client.Order;
import io.dunlin.bench.queues.Rig.Answer;
import io.dunlin.bench.queues.Rig.Handle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A queue far larger than the heap: filled, killed and reopened, and then drained over the link.
 *
 * @param cachedSeconds from starting the JVM to the first message, with the store in the page cache
 * @param uncachedSeconds likewise, with the store read from the disk
 */
record Backlog(
    double fillSeconds,
    long storeBytes,
    double cachedSeconds,
    double uncachedSeconds,
    double drainSeconds) {
  static final String NAME = "backlog";
  static final long MESSAGES = 1_000_000;
  static final String HEAP = "-Xmx128m";
  static final Load LOAD = Load.named("transacted-1KiB-1thr");

  static Backlog measure(Rig rig) throws IOException {
    Handle filler = rig.startProducer();
    Answer filled = filler.ask(Order.SEND_COUNT, MESSAGES);
    filler.program.kill();
    long storeBytes = 0;
    for (Path file : files(rig)) {
      storeBytes += Files.size(file);
    }
    double cachedSeconds = reopen(rig);
    for (Path file : files(rig)) {
      rig.evict(file);
    }
    double uncachedSeconds = reopen(rig);

    Handle owner = rig.startProducer();
    Handle consumer = rig.startConsumer();
    long beganNanos = consumer.ask(Order.LISTEN, 0).beganNanos();
    long drainedNanos = consumer.ask(Order.AWAIT, MESSAGES).endedNanos();
    consumer.end();
    owner.end();
    return new Backlog(
        (filled.endedNanos() - filled.beganNanos()) / 1e9,
        storeBytes,
        cachedSeconds,
        uncachedSeconds,
        (drainedNanos - beganNanos) / 1e9);
  }

  private static double reopen(Rig rig) {
    long beganNanos = System.nanoTime();
    Handle owner = rig.startProducer();
    long endedNanos = owner.ask(Order.PEEK, 0).endedNanos();
    owner.program.kill();
    return (endedNanos - beganNanos) / 1e9;
  }

  private static List<Path> files(Rig rig) throws IOException {
    try (Stream<Path> files = Files.walk(rig.folder)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }
}
