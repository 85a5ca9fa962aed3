package io.dunlin.bench.mqtt;

import static io.dunlin.bench.suite.Numbers.number;
import static io.dunlin.bench.suite.Numbers.times;

import io.dunlin.bench.mqtt.Tally.Result;
import io.dunlin.bench.suite.Numbers;
import io.dunlin.bench.suite.Outcome;
import io.dunlin.bench.suite.Suite;
import io.dunlin.bench.suite.Verdict;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.TestbedException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The command behind {@code bench/run mqtt}. */
@Command(name = "mqtt", description = "The MQTT door, beside two bridged Mosquitto brokers.")
public final class MqttBench extends Suite {
  private static final String DUNLIN = "dunlin";
  private static final String MOSQUITTO = "mosquitto";
  private static final double TARGET = 2;

  /** For the first case of a pair of JVMs, which are still compiling. */
  private static final double COLD_SECONDS = 32;

  private static final double WARM_SECONDS = 1.5;

  private record Key(String system, Load load) {}

  @Parameters(paramLabel = "CASE", description = "Part of a name such as latency-qos1-256B-lossy.")
  private List<String> filters = new ArrayList<>();

  private final Map<Key, List<Result>> results = new HashMap<>();
  private final List<Verdict> verdicts = new ArrayList<>();

  @Override
  protected List<String> systems() {
    return List.of(DUNLIN, MOSQUITTO);
  }

  @Override
  public Outcome measure() throws IOException {
    List<Load> loads =
        Load.STANDARD.stream()
            .filter(load -> filters.isEmpty() || filters.stream().anyMatch(load.name()::contains))
            .toList();
    if (loads.isEmpty()) {
      throw new IllegalArgumentException(
          "no case matches; choose from " + Load.STANDARD.stream().map(Load::name).toList());
    }
    for (boolean lossy : List.of(true, false)) {
      List<Load> onLink = loads.stream().filter(load -> load.lossy() == lossy).toList();
      for (String system : systems()) {
        if (options.runs(system) && !onLink.isEmpty()) {
          run(system, onLink);
        }
      }
    }
    StringBuilder table =
        new StringBuilder(
            "| Link | QoS | Payload | Measure | Dunlin | Mosquitto | Dunlin's lead |\n|---|---|---|---|--:|--:|--:|\n");
    loads.forEach(load -> addRows(load, table));
    return new Outcome(table.toString(), verdicts);
  }

  private void run(String system, List<Load> loads) throws IOException {
    try (Testbed testbed = new Testbed()) {
      try {
        Brokers brokers = new Brokers(testbed, loads.get(0).lossy());
        if (system.equals(DUNLIN)) {
          brokers.startDunlin(options.settings(system, Map.of()), options.jvmFlags(system));
        } else {
          brokers.startMosquitto(options.settings(system, Brokers.MOSQUITTO_SETTINGS));
        }
        for (int qos : loads.stream().map(Load::qos).distinct().toList()) {
          try (Clients clients = new Clients(testbed, brokers, qos)) {
            for (Load load : loads.stream().filter(it -> it.qos() == qos).toList()) {
              boolean cold = system.equals(DUNLIN) && load.equals(loads.get(0));
              run(new Key(system, load), brokers, clients, cold);
            }
          }
        }
        brokers.stop();
        System.err.print(options.verbose() ? testbed.logs() : "");
      } catch (TestbedException e) {
        System.err.print(e.getMessage() + "\n" + testbed.logs());
        verdicts.add(Verdict.failure("MQTT through " + system, "a trial failed"));
      }
    }
  }

  private void run(Key key, Brokers brokers, Clients clients, boolean cold) {
    String label = key.load().name() + " " + key.system();
    // TCP under loss now and then stalls for seconds, so a target rests on a median.
    for (int repeat = 0; repeat < options.repeats(key.load().lossy() ? 3 : 1); repeat++) {
      Duration warmUp = options.warmUp(cold && repeat == 0 ? COLD_SECONDS : WARM_SECONDS);
      List<Duration> before = brokers.cpuTimes();
      long sent = clients.sent();
      Result result = clients.run(key.load(), warmUp, options.measured(key.load().seconds()));
      List<Duration> after = brokers.cpuTimes();
      System.err.printf(
          "bench: %s: %s a second; %s and %s us of the brokers' processor time for each%n",
          label,
          number(result.perSecond()),
          number(after.get(0).minus(before.get(0)).toNanos() / 1e3 / (clients.sent() - sent)),
          number(after.get(1).minus(before.get(1)).toNanos() / 1e3 / (clients.sent() - sent)));
      results.computeIfAbsent(key, unused -> new ArrayList<>()).add(result);
      if (result.faults() > 0) {
        verdicts.add(Verdict.failure("MQTT " + label, result.faults() + " messages went wrong"));
      }
    }
  }

  private void addRows(Load load, StringBuilder table) {
    double lead;
    if (load.isTimed()) {
      addRow(load, "p50, ms", Result::medianMillis, table);
      lead = addRow(load, "p99, ms", Result::p99Millis, table);
    } else {
      lead = addRow(load, "Messages a second", Result::perSecond, table);
    }
    if (load.lossy() && Double.isFinite(lead)) {
      String subject =
          "MQTT QoS 1 %s, %s, %s"
              .formatted(load.isTimed() ? "p99" : "throughput", load.size(), load.link());
      verdicts.add(new Verdict(subject, "2x better than Mosquitto", times(lead), lead >= TARGET));
    }
  }

  /** Returns how many times better Dunlin is. */
  private double addRow(
      Load load, String measure, ToDoubleFunction<Result> figure, StringBuilder table) {
    double ours = median(new Key(DUNLIN, load), figure);
    double theirs = median(new Key(MOSQUITTO, load), figure);
    double lead = load.isTimed() ? theirs / ours : ours / theirs;
    table.append(
        "| %s | %s | %s | %s | %s | %s | %s |\n"
            .formatted(
                load.link(),
                load.qos(),
                load.size(),
                measure,
                number(ours),
                number(theirs),
                times(lead)));
    return lead;
  }

  private double median(Key key, ToDoubleFunction<Result> figure) {
    return Numbers.median(results.getOrDefault(key, List.of()).stream().mapToDouble(figure));
  }
}
