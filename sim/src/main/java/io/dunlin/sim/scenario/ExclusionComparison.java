package io.dunlin.sim.scenario;

import io.dunlin.core.lock.Protocol;
import io.dunlin.sim.scenario.ExclusionScenario.Motion;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Prints {@link ExclusionScenario}'s results for each lock protocol, summed over some seeds. */
public final class ExclusionComparison {

  private List<Long> seeds = List.of(1L, 2L, 3L);
  private List<Protocol> protocols = List.of(Protocol.WALK, Protocol.COORDINATOR, Protocol.TOKEN);
  private List<Motion> motions = List.of(Motion.values());
  private List<Double> crashRates = List.of(0.0, 0.05);
  private Duration unit = Duration.ofMillis(100);
  private boolean radio;
  private int units = 5000;

  private ExclusionComparison() {}

  public static void main(String[] args) {
    ExclusionComparison comparison = new ExclusionComparison();
    for (String argument : args) {
      comparison.set(argument);
    }
    comparison.print();
  }

  private void set(String argument) {
    int equals = argument.indexOf('=');
    String value = argument.substring(equals + 1).toUpperCase(Locale.ROOT);
    switch (argument.substring(0, equals + 1)) {
      case "seeds=" -> seeds = list(value, Long::valueOf);
      case "protocols=" -> protocols = list(value, Protocol::valueOf);
      case "mobility=" -> motions = list(value, Motion::valueOf);
      case "crashes=" -> crashRates = list(value, Double::valueOf);
      case "unit-ms=" -> unit = Duration.ofMillis(Long.parseLong(value));
      case "radio=" -> radio = Boolean.parseBoolean(value);
      case "units=" -> units = Integer.parseInt(value);
      default ->
          throw new IllegalArgumentException(
              "unknown argument "
                  + argument
                  + "; try seeds=1,2,3 protocols=walk,coordinator,token mobility=zero,low,high"
                  + " crashes=0,0.05 unit-ms=100 radio=false units=5000");
    }
  }

  private void print() {
    System.out.printf(
        "%-8s %7s %-11s %8s %8s %8s %9s %7s %7s %7s%n",
        "mobility",
        "crashes",
        "protocol",
        "requests",
        "served",
        "in time",
        "per entry",
        "of walk",
        "wait",
        "of walk");
    for (Motion motion : motions) {
      for (double crashRate : crashRates) {
        printRows(new ExclusionScenario(motion, crashRate, unit, radio, units));
      }
    }
  }

  private void printRows(ExclusionScenario scenario) {
    ExclusionResult walk = ExclusionResult.NONE;
    for (Protocol protocol : protocols) {
      ExclusionResult result =
          seeds.stream()
              .map(seed -> scenario.run(protocol, seed))
              .reduce(ExclusionResult.NONE, ExclusionResult::plus);
      walk = protocol == Protocol.WALK ? result : walk;
      System.out.printf(
          Locale.ROOT,
          "%-8s %7.2f %-11s %8d %7.2f%% %7.2f%% %9.1f %7s %7.1f %7s%n",
          scenario.motion().name().toLowerCase(Locale.ROOT),
          scenario.crashRate(),
          protocol.name().toLowerCase(Locale.ROOT),
          result.requests(),
          100.0 * result.served() / result.requests(),
          100.0 * result.servedInTime() / result.requests(),
          result.transmissionsPerEntry(),
          share(result.transmissionsPerEntry(), walk.transmissionsPerEntry()),
          result.meanWait(),
          share(result.meanWait(), walk.meanWait()));
    }
  }

  private static String share(double value, double whole) {
    return Double.isNaN(whole) ? "-" : String.format(Locale.ROOT, "%.2f", value / whole);
  }

  private static <T> List<T> list(String values, Function<String, T> parser) {
    return Arrays.stream(values.split(",", -1)).map(parser).toList();
  }
}
