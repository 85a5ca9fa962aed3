package io.dunlin.bench;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.systems.Contender;
import io.dunlin.bench.systems.Dunlin;
import io.dunlin.bench.testbed.TestbedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bench/run}. */
@Command(
    name = "bench/run",
    sortOptions = false,
    description = {
      "Measures Dunlin beside its peers in network namespaces. Needs root.",
      "With no case, runs the targets. Exits 1 if Dunlin misses one, or misdelivers."
    })
public final class Main implements Callable<Integer> {
  @Parameters(
      paramLabel = "CASE",
      description =
          "Part of a standard case's name, or any whole name: latency-2KiB-5sub-5loss-80ms")
  private List<String> filters = new ArrayList<>();

  @Option(names = "--all", description = "Run every standard case.")
  private boolean all;

  @Option(
      names = {"-s", "--systems"},
      split = ",",
      paramLabel = "NAME",
      description = "By default all; for the targets, Dunlin and the target's peer.")
  private List<String> systems = new ArrayList<>();

  @Option(
      names = {"-w", "--warm-up"},
      paramLabel = "SECONDS",
      description = "By default 20.")
  private double warmUpSeconds = 20;

  @Option(
      names = {"-d", "--duration"},
      paramLabel = "SECONDS",
      description = "The measured time. By default 30 for latency, otherwise 15.")
  private @Nullable Double measuredSeconds;

  @Option(
      names = {"-r", "--repeats"},
      paramLabel = "N",
      description = "Report the median of this many trials. By default 1.")
  private int repeats = 1;

  @Option(
      names = {"-J", "--jvm"},
      paramLabel = "[SYSTEM:]FLAG",
      description = "A JVM flag, by default for Dunlin. {case} and {host} are filled in.")
  private List<String> jvmFlags = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "SYSTEM:KEY=VALUE",
      description = "Override one of a system's settings.")
  private List<String> overrides = new ArrayList<>();

  @Option(names = "--list", description = "Show what would run, with its settings.")
  private boolean list;

  @Option(
      names = {"-v", "--verbose"},
      description = "Show each process's log, with the settings in effect.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    CommandLine command = new CommandLine(new Main());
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
  public Integer call() {
    List<Entry> entries = entries();
    if (list) {
      entries.forEach(entry -> System.out.println(entry.label() + " " + entry.settings()));
      return 0;
    }
    Report report = new Report();
    // Systems take turns, so that a slow spell of the machine falls on all of them.
    for (int repeat = 1; repeat <= repeats; repeat++) {
      for (Entry entry : entries) {
        System.err.printf("bench: %s, trial %d of %d%n", entry.label(), repeat, repeats);
        report.add(entry, Trial.run(entry, verbose));
        System.err.println(report.row(entry));
      }
    }
    System.out.printf(
        "%d %s cores, Linux %s, Java %s, TCP %s; %s s of warm-up; median of %d.%n%n%s",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"),
        System.getProperty("os.version"),
        System.getProperty("java.version"),
        Trial.TCP_CONGESTION_CONTROL,
        warmUpSeconds,
        repeats,
        report.toMarkdown());
    return report.passed() ? 0 : 1;
  }

  private List<Entry> entries() {
    if (repeats < 1 || warmUpSeconds < 0 || (measuredSeconds != null && measuredSeconds <= 0)) {
      throw new IllegalArgumentException("repeats and times must be positive");
    }
    List<Entry> entries = new ArrayList<>();
    if (filters.isEmpty() && !all) {
      for (Target target : Target.ALL) {
        addEntries(entries, target.benchCase(), List.of(Dunlin.NAME, target.peer()));
      }
    } else {
      List<String> everyone = Contender.all().stream().map(Contender::name).toList();
      cases().forEach(benchCase -> addEntries(entries, benchCase, everyone));
    }
    return entries;
  }

  private List<Case> cases() {
    List<Case> cases = new ArrayList<>(all ? Case.standard() : List.of());
    for (String filter : filters) {
      List<Case> found = Case.matching(filter);
      if (found.isEmpty()) {
        throw new IllegalArgumentException(
            "no case matches '" + filter + "'; see bench/run --all --list");
      }
      cases.addAll(found);
    }
    return cases.stream().distinct().toList();
  }

  private void addEntries(List<Entry> entries, Case benchCase, List<String> defaultSystems) {
    double usualSeconds = benchCase.kind() == Case.Kind.LATENCY ? 30 : 15;
    for (String name : systems.isEmpty() ? defaultSystems : systems) {
      Contender contender = Contender.named(name);
      Map<String, String> settings = new TreeMap<>(contender.settings(benchCase));
      for (String override : addressedTo(contender, overrides)) {
        String[] pair = override.split("=", 2);
        if (pair.length < 2) {
          throw new IllegalArgumentException("--set takes SYSTEM:KEY=VALUE, not " + override);
        }
        settings.put(pair[0], pair[1]);
      }
      entries.add(
          new Entry(
              benchCase,
              contender,
              settings,
              addressedTo(contender, jvmFlags),
              seconds(warmUpSeconds),
              seconds(measuredSeconds == null ? usualSeconds : measuredSeconds)));
    }
  }

  /** The values that start with this system's name and a colon. Those with no name are Dunlin's. */
  private static List<String> addressedTo(Contender contender, List<String> values) {
    return values.stream()
        .map(value -> value.matches("\\w+:.*") ? value : Dunlin.NAME + ":" + value)
        .map(value -> value.split(":", 2))
        .filter(parts -> Contender.named(parts[0]).name().equals(contender.name()))
        .map(parts -> parts[1])
        .toList();
  }

  private static Duration seconds(double seconds) {
    return Duration.ofNanos(Math.round(seconds * 1e9));
  }
}
