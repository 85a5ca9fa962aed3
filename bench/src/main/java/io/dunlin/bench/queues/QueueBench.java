package io.dunlin.bench.queues;

import io.dunlin.bench.queues.Rig.Setup;
import io.dunlin.bench.systems.Dunlin;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.TestbedException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bench/run queues}. */
@Command(
    name = "bench/run queues",
    sortOptions = false,
    description = {
      "Measures Dunlin's queues beside Artemis's, in network namespaces. Needs root.",
      "Exits 1 if Dunlin misses a target that was run, or if a trial fails."
    })
public final class QueueBench implements Callable<Integer> {
  @Parameters(
      paramLabel = "CASE",
      description = "'backlog', or a name such as send-100B-4thr. By default the standard ones.")
  private List<String> cases = new ArrayList<>();

  @Option(
      names = {"-s", "--systems"},
      split = ",",
      paramLabel = "NAME",
      description = "dunlin, artemis, or by default both.")
  private List<String> systems = new ArrayList<>();

  @Option(
      names = {"-w", "--warm-up"},
      paramLabel = "SECONDS",
      description = "By default ${DEFAULT-VALUE}.")
  private double warmUpSeconds = 11;

  @Option(
      names = {"-d", "--duration"},
      paramLabel = "SECONDS",
      description = "Of a round's sending. By default ${DEFAULT-VALUE}.")
  private double roundSeconds = 1;

  @Option(
      names = {"-r", "--rounds"},
      paramLabel = "N",
      description = "Report the median of this many. By default ${DEFAULT-VALUE}.")
  private int rounds = 5;

  @Option(
      names = {"-J", "--jvm"},
      paramLabel = "FLAG",
      description = "A flag for every JVM. {case} and {host} are filled in.")
  private List<String> jvmFlags = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Override a setting of the one system chosen with -s.")
  private Map<String, String> overrides = new TreeMap<>();

  @Option(
      names = {"-v", "--verbose"},
      description = "Show each process's log.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final QueueReport report = new QueueReport();

  public static void main(String[] args) {
    CommandLine command = new CommandLine(new QueueBench());
    command.setExecutionExceptionHandler(
        (e, unused, parsed) -> {
          if (!(e instanceof IllegalArgumentException || e instanceof TestbedException)) {
            throw e;
          }
          System.err.println("bench: " + e.getMessage());
          return e instanceof TestbedException ? 1 : 2;
        });
    System.exit(command.execute(args));
  }

  @Override
  public Integer call() throws IOException {
    if (rounds < 1 || warmUpSeconds < 0 || roundSeconds <= 0) {
      throw new IllegalArgumentException("rounds and times must be positive");
    }
    if (!overrides.isEmpty() && systems.size() != 1) {
      throw new IllegalArgumentException("--set needs one system; choose it with -s");
    }
    if (!overrides.isEmpty() || !jvmFlags.isEmpty()) {
      report.addAlteration("settings " + overrides + " and JVM flags " + jvmFlags);
    }
    Rounds.Plan plan = new Rounds.Plan(seconds(warmUpSeconds), seconds(roundSeconds), rounds);
    for (Setup setup : setups()) {
      run(
          setup.load().name(),
          setup,
          rig -> report.add(setup, Rounds.run(rig, setup.load(), plan)));
    }
    if (cases.isEmpty() || cases.contains(Backlog.NAME)) {
      List<String> flags = Stream.concat(Stream.of(Backlog.HEAP), jvmFlags.stream()).toList();
      run(
          Backlog.NAME,
          new Setup(Backlog.LOAD, Provider.named(Dunlin.NAME), Map.of(), flags),
          rig -> report.add(Backlog.measure(rig)));
    }
    System.out.printf(
        "%d %s cores, Linux %s, Java %s; %s s of warm-up; median of %d rounds of %s s.%n%n%s",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"),
        System.getProperty("os.version"),
        System.getProperty("java.version"),
        warmUpSeconds,
        rounds,
        roundSeconds,
        report.toMarkdown());
    return report.passed() ? 0 : 1;
  }

  private List<Setup> setups() {
    List<Provider> chosen = systems.stream().map(Provider::named).toList();
    List<Setup> setups = new ArrayList<>();
    for (String name : cases.isEmpty() ? Load.STANDARD : cases) {
      for (Provider provider : Provider.ALL) {
        if (!name.equals(Backlog.NAME) && (chosen.isEmpty() || chosen.contains(provider))) {
          Load load = Load.named(name);
          Map<String, String> settings = new TreeMap<>(provider.settings(load));
          settings.putAll(overrides);
          setups.add(new Setup(load, provider, settings, jvmFlags));
        }
      }
    }
    return setups;
  }

  private interface Trial {
    void measure(Rig rig) throws IOException;
  }

  private void run(String name, Setup setup, Trial trial) throws IOException {
    String label = name + " " + setup.provider().name();
    System.err.println("bench: " + label);
    try (Testbed testbed = new Testbed()) {
      Rig rig = new Rig(testbed, setup);
      try {
        trial.measure(rig);
        System.err.print(verbose ? testbed.logs() : "");
      } catch (TestbedException e) {
        System.err.print(e.getMessage() + "\n" + testbed.logs());
        report.addFailure(label);
      }
    }
  }

  private static Duration seconds(double seconds) {
    return Duration.ofNanos(Math.round(seconds * 1e9));
  }
}
