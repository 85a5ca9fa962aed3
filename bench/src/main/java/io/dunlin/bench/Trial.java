package io.dunlin.bench;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.systems.Seat;
import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Medium;
import io.dunlin.bench.testbed.Program;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.TestbedException;
import io.dunlin.bench.testbed.Wiring;
import io.dunlin.bench.worker.Receipt;
import io.dunlin.bench.worker.Schedule;
import io.dunlin.bench.worker.Worker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Runs one entry once, in new processes on a new LAN. */
final class Trial {
  /** CUBIC collapses under random loss, so it would be unfair to the systems on TCP. */
  static final String TCP_CONGESTION_CONTROL = "bbr";

  private static final Duration START_LIMIT = Duration.ofSeconds(60);
  private static final Duration SETTLE = Duration.ofSeconds(1);

  private final Entry entry;
  private final Case benchCase;
  private final List<Host> hosts;
  private final Medium lan;
  private final Path folder;
  private final Path memoryFolder;
  private final List<Program> workers = new ArrayList<>();

  private Trial(Entry entry, Testbed testbed) {
    this.entry = entry;
    benchCase = entry.benchCase();
    hosts =
        IntStream.rangeClosed(0, benchCase.subscribers())
            .mapToObj(index -> testbed.host(Seat.name(index)))
            .toList();
    hosts.forEach(host -> host.sysctl("net.ipv4.tcp_congestion_control=" + TCP_CONGESTION_CONTROL));
    // A clean link keeps its offloads, as a real one would. They help only TCP.
    Wiring wiring =
        benchCase.lossy() || benchCase.delayMillis() > 0
            ? Wiring.IPV4.withDelay(Duration.ofMillis(benchCase.delayMillis()))
            : Wiring.IPV4.withOffloads();
    lan = testbed.lan(wiring, hosts);
    folder = testbed.folder();
    memoryFolder = testbed.memoryFolder();
  }

  /** A system that fails gives figures with a fault; a testbed that cannot be built throws. */
  static Figures run(Entry entry, boolean verbose) {
    try (Testbed testbed = new Testbed()) {
      Trial trial = new Trial(entry, testbed);
      Figures figures;
      try {
        figures = trial.measure();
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
    connect();
    // Only now, since joining a group under loss is not what is being measured.
    if (benchCase.lossy()) {
      lan.loss(benchCase.lossPercent() / 100.0);
    }
    Schedule schedule = Schedule.startingIn(SETTLE, entry.warmUp(), entry.measured());
    workers.forEach(worker -> worker.writeLine(schedule.toLine()));
    Figures.Cost cost = sampleCost(schedule);

    Duration limit = Worker.CATCH_UP.plus(START_LIMIT);
    String sent = answer(workers.get(0), Worker.SENT, limit);
    List<Program> receivers =
        benchCase.kind() == Case.Kind.ROUNDTRIP
            ? workers.subList(0, 1)
            : workers.subList(1, workers.size());
    receivers.forEach(receiver -> receiver.writeLine(sent));
    List<Receipt> receipts =
        receivers.stream()
            .map(receiver -> Receipt.parse(answer(receiver, Worker.RECEIVED, limit)))
            .toList();
    disconnect();
    return Figures.of(receipts, cost);
  }

  private void connect() {
    for (int index = 0; index < hosts.size(); index++) {
      Program worker = hosts.get(index).start(command(index));
      workers.add(worker);
      worker.out().await(Worker.SUBSCRIBED, START_LIMIT);
    }
    workers.forEach(worker -> worker.writeLine("connect"));
    workers.forEach(worker -> worker.out().await(Worker.CONNECTED, START_LIMIT));
  }

  /** Lets each JVM exit by itself, the publisher's last, so that a profiler can write its file. */
  private void disconnect() {
    if (benchCase.lossy()) {
      lan.loss(0);
    }
    for (int index = workers.size() - 1; index >= 0; index--) {
      workers.get(index).closeInput();
      workers.get(index).awaitExit(START_LIMIT);
    }
  }

  private List<String> command(int index) {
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
    long firstBytes = sentBytes();
    Schedule.sleepUntil(schedule.untilNanos());
    Duration elapsed = Duration.ofNanos(System.nanoTime() - firstNanos);
    Duration cpu = cpuTime().minus(firstCpu);
    return Figures.Cost.of(sentBytes() - firstBytes, cpu, elapsed);
  }

  private long sentBytes() {
    return hosts.stream().mapToLong(Host::sentBytes).sum();
  }

  private Duration cpuTime() {
    return workers.stream().map(Program::cpuTime).reduce(Duration.ZERO, Duration::plus);
  }

  private static String answer(Program worker, String word, Duration limit) {
    String line = worker.out().await(word, limit);
    return line.substring(line.indexOf(word) + word.length());
  }
}
