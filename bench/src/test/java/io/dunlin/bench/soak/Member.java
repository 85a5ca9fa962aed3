package io.dunlin.bench.soak;

import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One named node and its store, through all its lives. */
final class Member {
  private static final List<String> LIGHT_JVM =
      List.of(
          "-Xms12m",
          "-Xmx48m",
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-XX:CICompilerCount=1",
          "-XX:-UsePerfData",
          "-XX:+ExitOnOutOfMemoryError",
          "-XX:MarkSweepAlwaysCompactCount=1");

  private final Host host;
  private final int number;
  private final String url;
  private final List<Program> lives = new ArrayList<>();
  private boolean running;

  Member(Host host, int number, String meshUrl) {
    this.host = host;
    this.number = number;
    url = meshUrl + "&name=" + host.name();
  }

  /** A third are never killed, so that growth has time to show. Some of them are consumers. */
  boolean isSpared() {
    return number % 3 == 1;
  }

  /** Whether the test has left it running. */
  boolean isRunning() {
    return running;
  }

  Program life() {
    return lives.get(lives.size() - 1);
  }

  void start(long seed) {
    List<String> arguments = List.of(url, "" + number, host + "." + lives.size(), "" + seed);
    // Linux shares a busy machine out by session, and thirty nodes would starve in one.
    List<String> command = new ArrayList<>(List.of("setsid"));
    command.addAll(Program.java(LIGHT_JVM, Rover.class, arguments));
    lives.add(host.start(command));
    running = true;
  }

  void kill() {
    running = false;
    life().kill();
  }

  Stream<String> output() {
    return lives.stream().flatMap(life -> life.out().all().stream());
  }

  Stream<String> log() {
    return lives.stream().flatMap(life -> life.err().all().stream());
  }

  /** The measurements of its latest life. */
  List<Usage> usage() {
    return life().out().all().stream()
        .filter(line -> line.startsWith(Usage.WORD))
        .map(Usage::parse)
        .toList();
  }

  @Override
  public String toString() {
    return host.name();
  }
}
