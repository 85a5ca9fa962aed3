package io.dunlin.bench.footprint;

import static io.dunlin.bench.footprint.JmsLines.LINES;
import static io.dunlin.bench.footprint.JmsLines.LINE_BYTES;

import io.dunlin.bench.footprint.Pair.Way;
import io.dunlin.bench.testbed.Lines;
import io.dunlin.bench.testbed.Program;
import io.dunlin.bench.testbed.TestbedException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The measurements. Each throws {@link TestbedException} if a program fails. */
final class Trials {
  private static final Duration LIMIT = Duration.ofSeconds(60);

  private Trials() {}

  /** Milliseconds from the start of a newcomer until a message has passed, either way. */
  static double startMillis(Pair pair, Way way, Role role, Program resident) {
    int greetings = count(resident.out(), Role.GREETING);
    int lines = resident.out().count();
    long startNanos = System.nanoTime();
    Program newcomer = pair.start(pair.second, way, role);
    if (role == Role.RECEIVER) {
      newcomer.out().await(Role.TICK, Role.TICK::equals, LIMIT);
    } else {
      resident.out().awaitCount(lines + 1, LIMIT);
    }
    double millis = (System.nanoTime() - startNanos) / 1e6;
    requireSuccess(newcomer);
    if (count(resident.out(), Role.GREETING) != greetings + (role == Role.SENDER ? 1 : 0)) {
      throw new TestbedException("a greeting was lost or repeated: " + resident.log());
    }
    return millis;
  }

  private static int count(Lines lines, String word) {
    return (int) lines.all().stream().filter(word::equals).count();
  }

  /** The resident megabytes of each way's idle process, once it has had a neighbour this long. */
  static Map<Way, Double> quietMegabytes(Launcher launcher, List<Way> ways, Duration quiet)
      throws IOException, InterruptedException {
    Map<Way, Double> megabytes = new EnumMap<>(Way.class);
    try (Pair pair = new Pair(launcher)) {
      Map<Way, Program> idlers = new EnumMap<>(Way.class);
      for (Way way : ways) {
        pair.start(pair.first, way, Role.IDLER).err().await(Role.READY, LIMIT);
        Program idler = pair.start(pair.second, way, Role.IDLER);
        idler.err().await(Role.READY, LIMIT);
        idlers.put(way, idler);
      }
      Thread.sleep(quiet.toMillis());
      for (Map.Entry<Way, Program> idler : idlers.entrySet()) {
        String status = Files.readString(Path.of("/proc/" + idler.getValue().pid() + "/status"));
        String kilobytes = status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1");
        megabytes.put(idler.getKey(), Long.parseLong(kilobytes) * 1024 / 1e6);
      }
    }
    return megabytes;
  }

  static Path writeLines(Path folder) throws IOException {
    Path file = folder.resolve("lines");
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < LINES; i++) {
        out.append(JmsLines.line(i)).append('\n');
      }
    }
    return file;
  }

  /** Lines a second, from when pub has found its subscriber until cmp has seen the last. */
  static double pipeRate(Pair pair, Path lines) {
    String compare = "cmp -n %d - \"$1\" && echo same".formatted(LINES * (LINE_BYTES + 1L));
    Program sub =
        pair.shell(pair.second, "\"$0\" sub lines --count " + LINES + " | " + compare, lines);
    sub.err().await(Role.READY, LIMIT);
    Program pub = pair.shell(pair.first, "cat \"$1\" | \"$0\" pub lines", lines);
    return rate(pub, sub);
  }

  /** The same for two JMS programs that have just started, with no pipes. */
  static double freshJmsRate(Pair pair) {
    Program receiver = pair.jms(pair.second, JmsLines.class, Role.RECEIVER);
    receiver.err().await(Role.READY, LIMIT);
    return rate(pair.jms(pair.first, JmsLines.class, Role.SENDER), receiver);
  }

  private static double rate(Program pub, Program sub) {
    pub.err().await("found", LIMIT);
    long startNanos = System.nanoTime();
    sub.out().await("same", LIMIT);
    double rate = LINES * 1e9 / (System.nanoTime() - startNanos);
    requireSuccess(pub);
    requireSuccess(sub);
    return rate;
  }

  private static void requireSuccess(Program program) {
    if (program.awaitExit(LIMIT) != 0) {
      throw new TestbedException(program.log());
    }
  }
}
