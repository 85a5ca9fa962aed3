package io.dunlin.bench;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.systems.Dunlin;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Collects a run's figures, compares them, and writes them as Markdown. */
final class Report {
  private static final String HEADER =
      """
      | Case | System | Messages/s | p50 ms | p99 ms | Bytes/message | CPU us/message \
      | Dunlin's lead | Delivery |
      |---|---|--:|--:|--:|--:|--:|--:|---|
      """;

  private record Verdict(boolean passed, String line) {}

  private final Map<Entry, List<Figures>> repeats = new LinkedHashMap<>();

  void add(Entry entry, Figures figures) {
    repeats.computeIfAbsent(entry, unused -> new ArrayList<>()).add(figures);
  }

  /** Whether Dunlin delivered everything, and met every target that was run. */
  boolean passed() {
    return verdicts().stream().allMatch(Verdict::passed)
        && repeats.keySet().stream()
            .filter(Report::isDunlin)
            .allMatch(entry -> median(entry).sound());
  }

  String toMarkdown() {
    StringBuilder text = new StringBuilder(HEADER);
    repeats.keySet().forEach(entry -> text.append(row(entry)).append('\n'));
    text.append('\n');
    verdicts().forEach(verdict -> text.append("- ").append(verdict.line()).append('\n'));
    for (Entry entry : repeats.keySet()) {
      if (entry.altered()) {
        text.append(
            "- Altered: %s ran with %s and JVM flags %s\n"
                .formatted(entry.label(), new TreeMap<>(entry.settings()), entry.jvmFlags()));
      }
    }
    return text.toString();
  }

  String row(Entry entry) {
    Figures figures = median(entry);
    Case.Kind kind = entry.benchCase().kind();
    boolean timed = kind != Case.Kind.THROUGHPUT;
    Optional<Entry> dunlin =
        isDunlin(entry) ? Optional.empty() : find(entry.benchCase(), Dunlin.NAME);
    return "| "
        + String.join(
            " | ",
            entry.benchCase().name(),
            entry.contender().name(),
            number(figures.perSecond()) + range(entry, Case.Kind.THROUGHPUT),
            timed ? number(figures.p50Millis()) + range(entry, Case.Kind.ROUNDTRIP) : "",
            timed ? number(figures.p99Millis()) + range(entry, Case.Kind.LATENCY) : "",
            number(figures.bytesPerMessage()),
            number(figures.cpuMicrosPerMessage()),
            dunlin.map(ours -> times(lead(ours, entry))).orElse(""),
            figures.sound() ? "whole, in order" : String.join(", ", figures.faults()))
        + " |";
  }

  private List<Verdict> verdicts() {
    List<Verdict> verdicts = new ArrayList<>();
    for (Target target : Target.ALL) {
      Optional<Entry> ours = find(target.benchCase(), Dunlin.NAME);
      Optional<Entry> theirs = find(target.benchCase(), target.peer());
      if (ours.isPresent() && theirs.isPresent()) {
        double lead = lead(ours.get(), theirs.get());
        boolean passed = lead >= Target.FACTOR;
        verdicts.add(
            new Verdict(
                passed,
                "%s %s: %s %s's %s, against a target of %s"
                    .formatted(
                        passed ? "PASS" : "MISS",
                        target.benchCase().name(),
                        Double.isNaN(lead)
                            ? "faults rule out a lead over"
                            : times(lead) + " as good as",
                        target.peer(),
                        target.benchCase().kind() == Case.Kind.THROUGHPUT ? "rate" : "p99",
                        times(Target.FACTOR))));
      }
    }
    return verdicts;
  }

  /** How many times as good Dunlin is. Figures with a fault on either side prove nothing. */
  private double lead(Entry ours, Entry theirs) {
    if (!median(ours).sound() || !median(theirs).sound()) {
      return Double.NaN;
    }
    Case.Kind kind = ours.benchCase().kind();
    double our = headline(kind, median(ours));
    double their = headline(kind, median(theirs));
    return kind == Case.Kind.THROUGHPUT ? our / their : their / our;
  }

  private static double headline(Case.Kind kind, Figures figures) {
    return switch (kind) {
      case THROUGHPUT -> figures.perSecond();
      case ROUNDTRIP -> figures.p50Millis();
      case LATENCY -> figures.p99Millis();
    };
  }

  /** The spread of the repeats, for the column that holds this kind's headline figure. */
  private String range(Entry entry, Case.Kind kind) {
    double[] sorted = Figures.sorted(all(entry), figures -> headline(kind, figures)).toArray();
    return entry.benchCase().kind() != kind || sorted.length < 2
        ? ""
        : " (%s to %s)".formatted(number(sorted[0]), number(sorted[sorted.length - 1]));
  }

  private Optional<Entry> find(Case benchCase, String system) {
    return repeats.keySet().stream()
        .filter(entry -> entry.benchCase().equals(benchCase))
        .filter(entry -> entry.contender().name().equals(system))
        .findFirst();
  }

  private List<Figures> all(Entry entry) {
    return repeats.getOrDefault(entry, List.of());
  }

  private Figures median(Entry entry) {
    return Figures.median(all(entry));
  }

  private static boolean isDunlin(Entry entry) {
    return entry.contender().name().equals(Dunlin.NAME);
  }

  /** Rounds down, so that a miss never reads as the target. */
  private static String times(double ratio) {
    return Double.isFinite(ratio)
        ? BigDecimal.valueOf(ratio).setScale(2, RoundingMode.DOWN) + "x"
        : "-";
  }

  private static String number(double value) {
    if (!Double.isFinite(value)) {
      return "-";
    }
    return value >= 100
        ? String.format(Locale.ROOT, "%,.0f", value)
        : BigDecimal.valueOf(value).round(new MathContext(3)).toPlainString();
  }
}
