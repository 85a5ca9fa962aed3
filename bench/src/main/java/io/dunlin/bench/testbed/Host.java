package io.dunlin.bench.testbed;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One machine of a testbed: a network namespace, and the processes started in it. */
public final class Host {
  private final String name;
  private final String namespace;
  private final List<Program> processes = new ArrayList<>();

  Host(String name, String namespace) {
    this.name = name;
    this.namespace = namespace;
  }

  public String name() {
    return name;
  }

  /** The name for {@code ip netns exec}. */
  public String namespace() {
    return namespace;
  }

  public Program start(List<String> command) {
    return start(command, Map.of());
  }

  /** Starts a process, which inherits no {@code DUNLIN_*} variable. */
  public Program start(List<String> command, Map<String, String> environment) {
    Program program = new Program(name + "#" + processes.size(), inside(command), environment);
    processes.add(program);
    return program;
  }

  /** Runs a command that must succeed, and returns its output. */
  public String run(String... command) {
    return Commands.run(inside(List.of(command)), "");
  }

  /** Runs {@code ip} commands, one to a line. */
  public void ip(String commands) {
    Commands.run(List.of("ip", "-netns", namespace, "-batch", "-"), commands);
  }

  /** Runs {@code nft} commands, one to a line, as a single transaction. */
  public void nft(String commands) {
    Commands.run(inside(List.of("nft", "--file", "-")), commands);
  }

  /** Applies {@code name=value} settings. Those that this kernel lacks are skipped. */
  public void sysctl(String... settings) {
    run(
        Stream.concat(Stream.of("sysctl", "--quiet", "--ignore", "--write"), Stream.of(settings))
            .toArray(String[]::new));
  }

  /** Reads a counter of this host's IP stack by its {@code nstat} name, such as IpFragCreates. */
  public long kernelCounter(String counter) {
    return run("nstat", "--ignore", "--noupdate", "--zeros", counter)
        .lines()
        .filter(line -> line.startsWith(counter + " "))
        .map(line -> Long.parseLong(line.split("\\s+", -1)[1]))
        .findFirst()
        .orElseThrow(() -> new TestbedException("the kernel has no counter " + counter));
  }

  /** Bytes sent so far on all interfaces but loopback, Ethernet headers included. */
  public long sentBytes() {
    int sentBytesColumn = 9;
    return run("cat", "/proc/net/dev")
        .lines()
        .map(line -> line.strip().split("[:\\s]+", -1))
        .filter(columns -> columns[0].startsWith(Medium.INTERFACE_PREFIX))
        .mapToLong(columns -> Long.parseLong(columns[sentBytesColumn]))
        .sum();
  }

  @Override
  public String toString() {
    return name;
  }

  List<Program> processes() {
    return processes;
  }

  private List<String> inside(List<String> command) {
    return Stream.concat(Stream.of("ip", "netns", "exec", namespace), command.stream()).toList();
  }
}
