package io.dunlin.bench.topics;

import static io.dunlin.bench.suite.Numbers.number;
import static io.dunlin.bench.suite.Numbers.times;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.suite.Outcome;
import io.dunlin.bench.suite.Plot;
import io.dunlin.bench.suite.Verdict;
import io.dunlin.bench.systems.Contender;
import io.dunlin.bench.systems.Dunlin;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Collects a run's figures, compares them, and writes them as a table and plots. */
final class Report {
  private static final String HEADER =
      """
      | Case | System | Messages/s | p50 ms | p99 ms | Bytes/message | CPU us/message \
      | Dunlin's lead | Delivery |
      |---|---|--:|--:|--:|--:|--:|--:|---|
      """;

  private final Map<Run, List<Figures>> repeats = new LinkedHashMap<>();

  void add(Run run, Figures figures) {
    repeats.computeIfAbsent(run, unused -> new ArrayList<>()).add(figures);
  }

  /** It has a verdict for each target whose trials were all run, and for each fault of Dunlin's. */
  Outcome outcome(String method) {
    StringBuilder table = new StringBuilder(method + "\n\n" + HEADER);
    List<Verdict> verdicts = new ArrayList<>();
    for (Target target : Target.ALL) {
      if (target.runs().allMatch(repeats::containsKey)) {
        verdicts.add(target.judge(this));
      }
    }
    for (Run run : repeats.keySet()) {
      table.append(row(run)).append('\n');
      if (isOurs(run) && !figures(run).sound()) {
        verdicts.add(Verdict.failure(run.label(), String.join(", ", figures(run).faults())));
      }
    }
    return new Outcome(table.toString(), verdicts, plots());
  }

  String row(Run run) {
    Figures figures = figures(run);
    boolean timed = run.benchCase().kind() != Case.Kind.THROUGHPUT;
    boolean compared =
        !run.system().equals(Dunlin.NAME)
            && repeats.containsKey(new Run(run.benchCase(), Dunlin.NAME));
    return "| "
        + String.join(
            " | ",
            run.benchCase().name(),
            run.system(),
            number(figures.perSecond()) + range(run, Case.Kind.THROUGHPUT),
            timed ? number(figures.p50Millis()) + range(run, Case.Kind.ROUNDTRIP) : "",
            timed ? number(figures.p99Millis()) + range(run, Case.Kind.LATENCY) : "",
            number(figures.bytesPerMessage()),
            number(figures.cpuMicrosPerMessage()),
            compared ? times(lead(run)) : "",
            !figures.sound()
                ? String.join(", ", figures.faults())
                : Contender.named(run.system()).reliable() ? "whole, in order" : "unchecked")
        + (figures.disturbed() ? "; %.0f%% stolen".formatted(100 * figures.stolenShare()) : "")
        + " |";
  }

  /** The median of the repeats. */
  Figures figures(Run run) {
    return Figures.median(all(run));
  }

  double bitsPerSecond(Run run) {
    return 8.0 * run.benchCase().messageBytes() * figures(run).perSecond();
  }

  /** How many times as good Dunlin is. Figures with a fault on either side prove nothing. */
  double lead(Run theirs) {
    Case benchCase = theirs.benchCase();
    Figures our = figures(new Run(benchCase, Dunlin.NAME));
    if (!our.sound() || !figures(theirs).sound()) {
      return Double.NaN;
    }
    double ratio = headline(benchCase, our) / headline(benchCase, figures(theirs));
    return benchCase.kind() == Case.Kind.THROUGHPUT ? ratio : 1 / ratio;
  }

  private static double headline(Case benchCase, Figures figures) {
    return switch (benchCase.kind()) {
      case THROUGHPUT -> figures.perSecond();
      case ROUNDTRIP -> figures.p50Millis();
      case LATENCY -> figures.p99Millis() - benchCase.network().pathDelayMillis();
    };
  }

  private List<Plot> plots() {
    List<Plot> plots = new ArrayList<>();
    for (Case.Kind kind : Case.Kind.values()) {
      List<Plot.Bar> bars = new ArrayList<>();
      for (Run run : repeats.keySet()) {
        if (run.benchCase().kind() == kind && figures(run).sound()) {
          double value = headline(run.benchCase(), figures(run));
          bars.add(new Plot.Bar(run.benchCase().name(), run.system(), value, isOurs(run)));
        }
      }
      if (!bars.isEmpty()) {
        String title =
            kind == Case.Kind.THROUGHPUT
                ? "Messages a second: longer is better"
                : kind.headline() + ", in ms: shorter is better";
        plots.add(new Plot(kind.name().toLowerCase(Locale.ROOT), title, bars));
      }
    }
    return plots;
  }

  /** The spread of the repeats, for the column that holds this kind's headline figure. */
  private String range(Run run, Case.Kind kind) {
    double path = kind == Case.Kind.LATENCY ? run.benchCase().network().pathDelayMillis() : 0;
    var spread =
        all(run).stream()
            .mapToDouble(figures -> headline(run.benchCase(), figures) + path)
            .filter(Double::isFinite)
            .summaryStatistics();
    return run.benchCase().kind() != kind || spread.getCount() < 2
        ? ""
        : " (%s to %s)".formatted(number(spread.getMin()), number(spread.getMax()));
  }

  private List<Figures> all(Run run) {
    return repeats.getOrDefault(run, List.of());
  }

  private static boolean isOurs(Run run) {
    return run.system().startsWith(Dunlin.NAME);
  }
}
