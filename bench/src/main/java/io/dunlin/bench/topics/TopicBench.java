package io.dunlin.bench.topics;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.suite.Outcome;
import io.dunlin.bench.suite.RunOptions;
import io.dunlin.bench.suite.Suite;
import io.dunlin.bench.systems.Contender;
import io.dunlin.bench.systems.Dunlin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bench/run topics}. */
@Command(
    name = "topics",
    description = "Measures topics beside the peers: by default, the cases that have no target.")
public final class TopicBench extends Suite {
  private static final Times TARGETS = new Times(4, 20);

  /** Shorter tails, for the sake of many more cases. */
  private static final Times OTHERS = new Times(4, 8);

  private record Times(double measuredSeconds, double latencySeconds) {}

  @Parameters(
      paramLabel = "CASE",
      description =
          "Part of a standard case's name, or any whole name: latency-2KiB-5sub-5loss-80ms")
  private List<String> filters = new ArrayList<>();

  @Option(names = "--list", description = "Show what would run, with its settings.")
  private boolean list;

  public static List<String> systemNames() {
    return Contender.all().stream().map(Contender::name).toList();
  }

  /** Runs what the targets need, and no more. */
  public static Outcome targets(RunOptions options) {
    List<Run> runs = Target.ALL.stream().flatMap(Target::runs).distinct().toList();
    return measure(runs, options, TARGETS);
  }

  /** Dunlin's messages a second through JMS, from one brief trial; NaN if that fails. */
  public static double dunlinRate(String caseName) {
    Run run = new Run(Case.named(caseName), Dunlin.NAME);
    Figures figures = Trial.run(entry(run, new RunOptions(), TARGETS), /* verbose= */ false);
    return figures.sound() ? figures.perSecond() : Double.NaN;
  }

  @Override
  protected List<String> systems() {
    return systemNames();
  }

  @Override
  public Outcome measure() {
    List<Run> runs = new ArrayList<>();
    for (Case benchCase : cases()) {
      Contender.all().stream()
          .filter(contender -> contender.suits(benchCase))
          .forEach(contender -> runs.add(new Run(benchCase, contender.name())));
    }
    if (!list) {
      return measure(runs, options, OTHERS);
    }
    StringBuilder text = new StringBuilder();
    for (Run run : runs) {
      if (options.runs(run.system())) {
        text.append("- %s %s\n".formatted(run.label(), entry(run, options, OTHERS).settings()));
      }
    }
    return new Outcome(text.toString(), List.of());
  }

  private static Outcome measure(List<Run> wanted, RunOptions options, Times times) {
    List<Run> runs = wanted.stream().filter(run -> options.runs(run.system())).toList();
    Report report = new Report();
    // Systems take turns, so that a slow spell of the machine falls on all of them.
    for (int repeat = 1; repeat <= options.repeats(1); repeat++) {
      for (Run run : runs) {
        System.err.printf("bench: %s, trial %d of %d%n", run.label(), repeat, options.repeats(1));
        report.add(run, Trial.run(entry(run, options, times), options.verbose()));
        System.err.println(report.row(run));
      }
    }
    return report.outcome(
        "Each figure rests on %d s, or %d s for latency and beside TCP. Trials of each: %d."
            .formatted(
                options.measured(times.measuredSeconds()).toSeconds(),
                options.measured(times.latencySeconds()).toSeconds(),
                options.repeats(1)));
  }

  private static Entry entry(Run run, RunOptions options, Times times) {
    Contender contender = Contender.named(run.system());
    Case benchCase = run.benchCase();
    Duration warmUp = options.warmUp(contender.warmUpSeconds(benchCase));
    // A tail needs samples, and two flows need time to settle their shares.
    boolean slow = benchCase.kind() == Case.Kind.LATENCY || !benchCase.network().rival().isEmpty();
    return new Entry(
        benchCase,
        contender,
        options.settings(run.system(), contender.settings(benchCase)),
        options.jvmFlags(run.system()),
        warmUp,
        options.measured(slow ? times.latencySeconds() : times.measuredSeconds()));
  }

  private List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    if (filters.isEmpty()) {
      cases.addAll(Case.standard());
      Target.ALL.forEach(target -> cases.remove(target.benchCase()));
    }
    for (String filter : filters) {
      List<Case> found = Case.matching(filter);
      if (found.isEmpty()) {
        throw new IllegalArgumentException(
            "no case matches '" + filter + "'; see bench/run topics --list");
      }
      cases.addAll(found);
    }
    return cases.stream().distinct().toList();
  }
}
