package io.dunlin.bench.queues;

import io.dunlin.bench.queues.Rig.Setup;
import io.dunlin.bench.suite.Outcome;
import io.dunlin.bench.suite.Suite;
import io.dunlin.bench.systems.Dunlin;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.TestbedException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The command behind {@code bench/run queues}. */
@Command(name = "queues", description = "Measures stored messages beside Artemis.")
public final class QueueBench extends Suite {
  @Parameters(
      paramLabel = "CASE",
      description = "'backlog', or a name such as send-100B-4thr. By default the standard ones.")
  private List<String> cases = new ArrayList<>();

  private final QueueReport report = new QueueReport();

  @Override
  protected List<String> systems() {
    return Provider.ALL.stream().map(Provider::name).toList();
  }

  @Override
  public Outcome measure() throws IOException {
    for (Setup setup : setups()) {
      run(setup.load().name(), setup, rig -> report.add(setup, rounds(rig, setup.load())));
    }
    if (cases.isEmpty() || cases.contains(Backlog.NAME)) {
      List<String> flags =
          Stream.concat(Stream.of(Backlog.HEAP), options.jvmFlags(Dunlin.NAME).stream()).toList();
      run(
          Backlog.NAME,
          new Setup(Backlog.LOAD, Provider.named(Dunlin.NAME), Map.of(), flags),
          rig -> report.add(Backlog.measure(rig)));
    }
    return report.outcome();
  }

  private List<Rounds.Round> rounds(Rig rig, Load load) throws IOException {
    if (load.kind() == Load.Kind.CATCHUP) {
      return List.of(CatchUp.run(rig, load));
    }
    // With a consumer, two JVMs compile on the same cores, and each has more to compile.
    Duration warmUp = options.warmUp(load.kind() == Load.Kind.SEND ? 11 : 30);
    return Rounds.run(rig, load, new Rounds.Plan(warmUp, options.measured(1), options.repeats(5)));
  }

  private List<Setup> setups() {
    List<Setup> setups = new ArrayList<>();
    for (String name : cases.isEmpty() ? Load.STANDARD : cases) {
      for (Provider provider : Provider.ALL) {
        if (!name.equals(Backlog.NAME) && options.runs(provider.name())) {
          Load load = Load.named(name);
          Map<String, String> settings = options.settings(provider.name(), provider.settings(load));
          setups.add(new Setup(load, provider, settings, options.jvmFlags(provider.name())));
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
        System.err.print(options.verbose() ? testbed.logs() : "");
      } catch (TestbedException e) {
        System.err.print(e.getMessage() + "\n" + testbed.logs());
        report.addFailure(label);
      }
    }
  }
}
