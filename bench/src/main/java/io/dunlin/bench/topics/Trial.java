package io.dunlin.bench.topics;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.suite.Steal;
import io.dunlin.bench.systems.Seat;
import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Medium;
import io.dunlin.bench.testbed.Program;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.TestbedException;
import io.dunlin.bench.worker.Receipt;
import io.dunlin.bench.worker.Schedule;
import io.dunlin.bench.worker.Worker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs one entry once, in new processes on a new LAN. */
final class Trial {
  private static final Duration START_LIMIT = Duration.ofSeconds(60);
  private static final Duration SETTLE = Duration.ofMillis(500);
  private static final Duration IDLE = Duration.ofSeconds(2);

  private final Entry entry;
  private final Case benchCase;
  private final Site site;
  private final Path folder;
  private final Path memoryFolder;
  private final List<Program> workers = new ArrayList<>();

  private Trial(Entry entry, Testbed testbed) {
    this.entry = entry;
    benchCase = entry.benchCase();
    site = new Site(benchCase, testbed);
    folder = testbed.folder();
    memoryFolder = testbed.memoryFolder();
  }

  /**
   * A trial that fails gives figures with a fault. Only a machine with no namespaces throws. One
   * that was disturbed is tried again, unless it showed a fault, and the calmer try counts.
   */
  static Figures run(Entry entry, boolean verbose) {
    Figures first = runOnce(entry, verbose);
    if (!first.disturbed() || !first.sound()) {
      return first;
    }
    System.err.println("bench: other guests took the cores; trying again");
    Figures second = runOnce(entry, verbose);
    return !second.sound() || second.stolenShare() < first.stolenShare() ? second : first;
  }

  private static Figures runOnce(Entry entry, boolean verbose) {
    try (Testbed testbed = new Testbed()) {
      Figures figures;
      try {
        figures = new Trial(entry, testbed).measure();
      } catch (TestbedException e) {
        System.err.println(e.getMessage());
        figures = Figures.failed("did not finish");
      }
      if (verbose || !figures.sound()) {
        System.err.print(testbed.logs());
      }
      return figures;
    }
  }

  private Figures measure() {
    entry.contender().prepare();
    connect();
    // Only now, since joining a group under loss is not what is being measured.
    site.startLoss();
    Schedule schedule = Schedule.startingIn(SETTLE, entry.warmUp(), entry.measured());
    workers.forEach(worker -> worker.writeLine(schedule.toLine()));
    Figures.Cost cost = sampleCost(schedule);

    Duration limit = Worker.CATCH_UP.plus(START_LIMIT);
    String sent = answer(workers.get(0), Worker.SENT, limit);
    List<Program> receivers =
        benchCase.kind() == Case.Kind.ROUNDTRIP
            ? workers.subList(0, 1)
            : workers.subList(1, 1 + benchCase.subscribers());
    receivers.forEach(receiver -> receiver.writeLine(sent));
    List<Receipt> receipts =
        receivers.stream()
            .map(receiver -> Receipt.parse(answer(receiver, Worker.RECEIVED, limit)))
            .toList();
    double idleCores = benchCase.kind() == Case.Kind.ROUNDTRIP ? sampleIdleCores() : Double.NaN;
    disconnect();
    return Figures.of(receipts, cost, idleCores, entry.contender().reliable());
  }

  private void connect() {
    boolean relays = entry.contender().relays();
    if (!relays) {
      site.routeByIp();
    }
    for (int index = 0;
        index < (relays ? site.hosts.size() : 1 + benchCase.subscribers());
        index++) {
      Program worker = site.hosts.get(index).start(command(index));
      workers.add(worker);
      // The publisher makes what the others join: a key, a broker or a group.
      if (index == 0) {
        worker.out().await(Worker.SUBSCRIBED, START_LIMIT);
      }
    }
    workers.forEach(worker -> worker.out().await(Worker.SUBSCRIBED, START_LIMIT));
    workers.forEach(worker -> worker.writeLine("connect"));
    workers.forEach(worker -> worker.out().await(Worker.CONNECTED, START_LIMIT));
  }

  /** JVMs with flags exit by themselves, so that a profiler can write its file. */
  private void disconnect() {
    if (entry.jvmFlags().isEmpty()) {
      return;
    }
    site.endLoss();
    for (int index = workers.size() - 1; index >= 0; index--) {
      workers.get(index).closeInput();
      workers.get(index).awaitExit(START_LIMIT);
    }
  }

  private List<String> command(int index) {
    Medium lan = site.medium;
    List<Host> hosts = site.hosts;
    Seat seat =
        new Seat(
            benchCase,
            index,
            lan.interfaceName(),
            lan.address(hosts.get(index)),
            lan.address(hosts.get(0)),
            lan.address(hosts.get(1)),
            folder,
            memoryFolder,
            entry.settings());
    List<String> flags = new ArrayList<>(entry.contender().jvmFlags());
    for (String flag : entry.jvmFlags()) {
      flags.add(flag.replace("{case}", benchCase.name()).replace("{host}", seat.name()));
    }
    return Program.java(flags, Worker.class, Worker.arguments(entry.contender(), seat));
  }

  private Figures.Cost sampleCost(Schedule schedule) {
    Schedule.sleepUntil(schedule.fromNanos());
    long firstNanos = System.nanoTime();
    Duration firstCpu = cpuTime();
    long firstBytes = site.sentBytes();
    Steal firstSteal = Steal.read();
    Schedule.sleepUntil(schedule.untilNanos());
    Duration elapsed = Duration.ofNanos(System.nanoTime() - firstNanos);
    Duration cpu = cpuTime().minus(firstCpu);
    return Figures.Cost.of(
        site.sentBytes() - firstBytes, cpu, Steal.read().shareSince(firstSteal), elapsed);
  }

  private double sampleIdleCores() {
    // The compiler may still be at work on what the load left it.
    Schedule.sleepUntil(System.nanoTime() + SETTLE.toNanos());
    Duration first = cpuTime();
    Schedule.sleepUntil(System.nanoTime() + IDLE.toNanos());
    return (double) cpuTime().minus(first).toNanos() / IDLE.toNanos();
  }

  private Duration cpuTime() {
    return workers.stream().map(Program::cpuTime).reduce(Duration.ZERO, Duration::plus);
  }

  private static String answer(Program worker, String word, Duration limit) {
    String line = worker.out().await(word, limit);
    return line.substring(line.indexOf(word) + word.length());
  }
}
