package io.dunlin.bench.locks;

import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.TestbedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code bench/run locks}. */
@Command(
    name = "bench/run locks",
    sortOptions = false,
    description = {
      "Measures locks beside Curator and Hazelcast, on three hosts in namespaces. Needs root.",
      "Exits 1 if Dunlin misses a target, or if any system fails."
    })
public final class LockBench implements Callable<Integer> {
  /** Under loss the peers manage few cycles, so those cases get longer. */
  private static final double LOSSY_FACTOR = 1.5;

  @Option(
      names = {"-s", "--systems"},
      split = ",",
      paramLabel = "NAME",
      description = "Any of coordinator, token, curator and hazelcast. By default all.")
  private List<LockSystem> systems = new ArrayList<>();

  @Option(
      names = {"-w", "--warm-up"},
      paramLabel = "SECONDS",
      description = "By default 15.")
  private double warmUpSeconds = 15;

  @Option(
      names = {"-d", "--duration"},
      paramLabel = "SECONDS",
      description =
          "The time for each clean case, by default 5. A lossy one gets half as much more.")
  private double measuredSeconds = 5;

  @Option(
      names = {"-J", "--jvm"},
      paramLabel = "FLAG",
      description = "A JVM flag for every system. {host} is filled in.")
  private List<String> jvmFlags = new ArrayList<>();

  @Option(
      names = {"-v", "--verbose"},
      description = "Show each process's log.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new LockBench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() {
    if (warmUpSeconds < 0 || measuredSeconds <= 0) {
      System.err.println("bench: times must be positive");
      return 2;
    }
    LockReport report = new LockReport();
    for (LockSystem system : systems.isEmpty() ? List.of(LockSystem.values()) : systems) {
      System.err.println("bench: " + system.label());
      try (Testbed testbed = new Testbed()) {
        if (!measure(testbed, system, report) || verbose) {
          System.err.print(testbed.logs());
        }
      }
    }
    System.out.printf(
        "%d %s cores, Linux %s, Java %s, TCP bbr; %s s of warm-up, then %s s a case, or %s s with loss.%s%n%n%s",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"),
        System.getProperty("os.version"),
        System.getProperty("java.version"),
        warmUpSeconds,
        measuredSeconds,
        measuredSeconds * LOSSY_FACTOR,
        jvmFlags.isEmpty() ? "" : " JVM flags " + jvmFlags + ".",
        report.toMarkdown());
    return report.passed() ? 0 : 1;
  }

  private boolean measure(Testbed testbed, LockSystem system, LockReport report) {
    try {
      Cluster cluster = new Cluster(testbed, system, jvmFlags);
      for (LockCase warmUp : List.of(LockCase.UNCONTENDED, LockCase.CONTENDED)) {
        double part = warmUp.contended ? 0.8 : 0.2;
        report.check(warmUp, system, cluster.run(warmUp, seconds(warmUpSeconds * part)));
      }
      for (LockCase lockCase : LockCase.values()) {
        double factor = lockCase.loss > 0 ? LOSSY_FACTOR : 1;
        report.add(lockCase, system, cluster.run(lockCase, seconds(measuredSeconds * factor)));
        System.err.println(report.row(lockCase, system));
      }
      if (!jvmFlags.isEmpty()) {
        cluster.stop();
      }
      return true;
    } catch (TestbedException e) {
      report.fail(system, "did not finish: " + e.getMessage());
      return false;
    }
  }

  private static Duration seconds(double seconds) {
    return Duration.ofNanos(Math.round(seconds * 1e9));
  }
}
