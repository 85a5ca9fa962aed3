package io.dunlin.sim.scenario;

import io.dunlin.core.route.Routing;
import io.dunlin.sim.radio.Airtime;
import io.dunlin.sim.radio.Radio;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Prints {@link MobileScenario}'s results for some seeds: ODMRP beside both kinds of flooding. */
public final class MobileComparison {
  private static final String ROW = "%5s %-6s %9s %8s %9s %9s %9s %9s %7s %8s %9s %7s %7s%n";

  private List<String> seeds = List.of("1", "2", "3");
  private List<String> routings = List.of("odmrp", "flood");
  private long seconds = 300;
  private long drainSeconds = 10;
  private double maxSpeed = 20;
  private long basicRate = Radio.dsss().basicBitsPerSecond();
  private int nodes = 50;
  private boolean showCounters;

  private MobileComparison() {}

  public static void main(String[] args) {
    MobileComparison comparison = new MobileComparison();
    for (String argument : args) {
      comparison.set(argument);
    }
    comparison.print();
  }

  private void set(String argument) {
    int equals = argument.indexOf('=');
    String value = argument.substring(equals + 1);
    switch (argument.substring(0, equals + 1)) {
      case "seeds=" -> seeds = List.of(value.split(",", -1));
      case "routing=" -> routings = value.isEmpty() ? List.of() : List.of(value.split(",", -1));
      case "seconds=" -> seconds = Long.parseLong(value);
      case "drain=" -> drainSeconds = Long.parseLong(value);
      case "speed=" -> maxSpeed = Double.parseDouble(value);
      case "basic-rate=" -> basicRate = Long.parseLong(value);
      case "nodes=" -> nodes = Integer.parseInt(value);
      case "counters=" -> showCounters = Boolean.parseBoolean(value);
      default ->
          throw new IllegalArgumentException(
              "unknown argument "
                  + argument
                  + "; try seeds=1,2,3 routing=odmrp,flood seconds=300 drain=10 speed=20 basic-rate=1000000 nodes=50 counters=true");
    }
  }

  private void print() {
    System.out.printf(
        ROW,
        "seed",
        "run",
        "delivered",
        "p50 ms",
        "p99 ms",
        "airtime s",
        "broadcast",
        "unicast",
        "of bare",
        "frames",
        "collided",
        "q drops",
        "speed");
    double stretch = StrictMath.sqrt(nodes / 50.0);
    for (String seed : seeds) {
      MobileScenario scenario =
          new MobileScenario(Long.parseLong(seed))
              .field(nodes, 1500 * stretch, 300 * stretch)
              .duration(Duration.ofSeconds(seconds))
              .drain(Duration.ofSeconds(drainSeconds))
              .maxSpeed(maxSpeed)
              .basicRate(basicRate);
      Timed bare = Timed.run(scenario, scenario::runBareFlooding);
      printRow(seed, "bare", bare, bare.result());
      for (String routing : routings) {
        scenario.routing(Routing.valueOf(routing.toUpperCase(Locale.ROOT)));
        printRow(seed, routing, Timed.run(scenario, scenario::run), bare.result());
      }
    }
  }

  /** A result, and how many times faster than real time it came. */
  private record Timed(ScenarioResult result, double speed) {
    static Timed run(MobileScenario scenario, Supplier<ScenarioResult> run) {
      long startNanos = System.nanoTime();
      ScenarioResult result = run.get();
      return new Timed(
          result, (double) scenario.length().toNanos() / (System.nanoTime() - startNanos));
    }
  }

  private void printRow(String seed, String name, Timed timed, ScenarioResult bare) {
    ScenarioResult result = timed.result();
    Airtime airtime = result.airtime();
    System.out.printf(
        Locale.ROOT,
        ROW,
        seed,
        name,
        format("%.3f%%", 100 * result.deliveryRatio()),
        format("%.1f", result.latency().p50Nanos() / 1e6),
        format("%.1f", result.latency().p99Nanos() / 1e6),
        format("%.1f", airtime.totalNanos() / 1e9),
        format("%.1f", airtime.broadcastNanos() / 1e9),
        format("%.1f", airtime.unicastNanos() / 1e9),
        format("%.3f", result.airtimeRelativeTo(bare)),
        airtime.frames(),
        airtime.collisions(),
        airtime.queueDrops(),
        format("%.0fx", timed.speed()));
    if (showCounters && !result.counters().isEmpty()) {
      System.out.println("      " + result.counters());
    }
  }

  private static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
