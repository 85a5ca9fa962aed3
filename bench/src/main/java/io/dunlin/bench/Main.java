package io.dunlin.bench;

import io.dunlin.bench.footprint.FootprintBench;
import io.dunlin.bench.locks.LockBench;
import io.dunlin.bench.mqtt.MqttBench;
import io.dunlin.bench.queues.QueueBench;
import io.dunlin.bench.sites.SiteBench;
import io.dunlin.bench.testbed.TestbedException;
import io.dunlin.bench.topics.TopicBench;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command behind {@code bench/run}. */
@Command(
    name = "bench/run",
    sortOptions = false,
    scope = ScopeType.INHERIT,
    subcommands = {
      Everything.class,
      Targets.class,
      QueueBench.class,
      LockBench.class,
      MqttBench.class,
      FootprintBench.class,
      SiteBench.class,
      TopicBench.class,
    },
    description = "Measures Dunlin beside its peers, in network namespaces. Needs root.",
    footer = "Exits 1 if Dunlin misses a target that was run, or delivers wrongly.")
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private Main() {}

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
}
