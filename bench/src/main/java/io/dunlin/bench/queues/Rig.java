package io.dunlin.bench.queues;

import io.dunlin.bench.queues.Client.Order;
import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Medium;
import io.dunlin.bench.testbed.Program;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.Wiring;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A producer's host and a consumer's on a clean link, with a folder on the disk. */
final class Rig {
  private static final Duration ANSWER_LIMIT = Duration.ofMinutes(3);

  /** All processes read one monotonic clock. */
  record Answer(long count, long beganNanos, long endedNanos) {}

  /**
   * One system under one load.
   *
   * @param jvmFlags in which {@code {case}} and {@code {host}} stand for those names
   */
  record Setup(Load load, Provider provider, Map<String, String> settings, List<String> jvmFlags) {}

  /** A started {@link Client}. */
  static final class Handle {
    final Program program;
    private int position;

    private Handle(Program program) {
      this.program = program;
      answer();
    }

    Answer ask(Order order, long number) {
      program.writeLine(order + " " + number);
      position++;
      return answer();
    }

    private Answer answer() {
      String[] words = program.out().await("@" + position + " ", ANSWER_LIMIT).split(" ", -1);
      return new Answer(
          Long.parseLong(words[1]), Long.parseLong(words[2]), Long.parseLong(words[3]));
    }

    /** Lets the JVM exit by itself, so that a profiler can write its file. */
    void end() {
      program.closeInput();
      program.awaitExit(ANSWER_LIMIT);
    }
  }

  final Path folder;
  private final Setup setup;
  private final Host producer;
  private final Host consumer;
  private final Medium link;

  Rig(Testbed testbed, Setup setup) {
    this.setup = setup;
    folder = testbed.folder();
    producer = testbed.host("producer");
    consumer = testbed.host("consumer");
    link = testbed.link(Wiring.IPV4.withOffloads(), producer, consumer);
  }

  Handle startProducer() {
    return start(producer);
  }

  Handle startConsumer() {
    return start(consumer);
  }

  /** Drops a synced file from the page cache. */
  void evict(Path file) {
    producer.run("dd", "if=" + file, "iflag=nocache", "count=0", "status=none");
  }

  private Handle start(Host host) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                setup.provider().name(),
                setup.load().name(),
                "" + host.equals(producer),
                link.interfaceName(),
                link.address(producer),
                folder.toString()));
    setup.settings().forEach((key, value) -> arguments.addAll(List.of(key, value)));
    List<String> flags =
        setup.jvmFlags().stream()
            .map(flag -> flag.replace("{case}", setup.load().name()).replace("{host}", host.name()))
            .toList();
    return new Handle(host.start(Program.java(flags, Client.class, arguments)));
  }
}
