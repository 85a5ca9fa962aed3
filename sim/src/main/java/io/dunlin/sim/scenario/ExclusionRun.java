package io.dunlin.sim.scenario;

import static io.dunlin.sim.scenario.ExclusionScenario.EXPIRY_UNITS;
import static io.dunlin.sim.scenario.ExclusionScenario.NODES;
import static io.dunlin.sim.scenario.ExclusionScenario.PERMITS;
import static io.dunlin.sim.scenario.ExclusionScenario.RANGE_METRES;
import static io.dunlin.sim.scenario.ExclusionScenario.REQUEST_RATE;
import static io.dunlin.sim.scenario.ExclusionScenario.SIDE_METRES;
import static io.dunlin.sim.scenario.ExclusionScenario.TOP_METRES_PER_UNIT;
import static io.dunlin.sim.scenario.ExclusionScenario.VOTERS;

import io.dunlin.core.lock.LockRequest;
import io.dunlin.core.lock.LockSettings;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Protocol;
import io.dunlin.sim.Incarnation;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.lock.Attempt;
import io.dunlin.sim.lock.LockWorkload;
import io.dunlin.sim.move.ConnectedField;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** One run of an {@link ExclusionScenario}: a warm-up, the measured period, and a drain. */
final class ExclusionRun {
  /** For links, elections and first surveys. Requests are made in it, and not counted. */
  private static final Duration WARM_UP = Duration.ofSeconds(30);

  private static final int DRAIN_UNITS = 5 * EXPIRY_UNITS;

  private final ExclusionScenario scenario;
  private final Simulation simulation;
  private final SplittableRandom crashRandom;
  private final SplittableRandom askRandom;
  private final ConnectedField field;
  private final List<SimNode> nodes;
  private final FieldNetwork network;
  private final LockWorkload load;
  private final LockRequest request;
  private long transmissions;
  private boolean draining;

  ExclusionRun(ExclusionScenario scenario, Protocol protocol, long seed) {
    this.scenario = scenario;
    simulation = new Simulation(seed);
    crashRandom = simulation.forkRandom();
    askRandom = simulation.forkRandom();
    double moving = scenario.motion().movingShare;
    field =
        new ConnectedField(
            new ConnectedField.Plan(NODES, SIDE_METRES, RANGE_METRES, TOP_METRES_PER_UNIT, moving),
            simulation.forkRandom());
    List<String> names = IntStream.range(0, NODES).mapToObj(index -> "n" + index).toList();
    simulation
        .defaults()
        .locks(
            protocol == Protocol.WALK
                ? LockSettings.NONE.withRoster(names)
                : LockSettings.NONE.withVoters(names.subList(0, VOTERS)));
    nodes = names.stream().map(simulation::stoppedNode).toList();
    network =
        scenario.radio()
            ? FieldNetwork.radio(simulation, field)
            : FieldNetwork.ideal(simulation, field, scenario.unit());
    load = new LockWorkload(simulation);
    request =
        LockRequest.of(LockSpec.semaphore("resource", PERMITS))
            .withProtocol(protocol)
            .withPatient(true);
  }

  ExclusionResult run() {
    network.update();
    for (SimNode node : nodes) {
      node.tapSent(datagram -> ++transmissions > 0);
      simulation.after(Duration.ofMillis(askRandom.nextInt(1000)), () -> start(node));
    }
    simulation.runFor(WARM_UP);

    long fromNanos = simulation.nowNanos();
    long before = transmissions;
    simulation.every(scenario.unit(), this::step);
    simulation.runFor(units(scenario.units()));
    long toNanos = simulation.nowNanos();
    long sent = transmissions - before;

    draining = true;
    load.runUntilIdle(units(DRAIN_UNITS));
    load.require(load.checker().safety());
    return summary(fromNanos, toNanos, sent);
  }

  private void step() {
    field.step();
    if (crashRandom.nextDouble() < scenario.crashRate()) {
      boolean crashes = field.down() == 0 || crashRandom.nextBoolean();
      if (crashes && field.down() < PERMITS - 1 && !draining) {
        nodes.get(field.takeOneDown()).powerCut();
      } else {
        field.bringOneUp().ifPresent(node -> start(nodes.get(node)));
      }
    }
    network.update();
  }

  private void start(SimNode node) {
    node.start();
    askLater(node, node.incarnation());
  }

  private void askLater(SimNode node, Incarnation life) {
    Duration idle = units(-StrictMath.log(1 - askRandom.nextDouble()) / REQUEST_RATE);
    simulation.after(idle, () -> life.run(() -> ask(node, life)));
  }

  private void ask(SimNode node, Incarnation life) {
    if (!draining) {
      load.ask(node, request).holdFor(scenario.unit()).then(() -> askLater(node, life));
    }
  }

  private ExclusionResult summary(long fromNanos, long toNanos, long sent) {
    List<Attempt> counted =
        load.history().stream()
            .filter(it -> it.askedAt() >= fromNanos)
            .filter(it -> it.wasGranted() || it.outcome() != Attempt.Outcome.DIED)
            .toList();
    List<Double> waits =
        counted.stream()
            .filter(Attempt::wasGranted)
            .map(it -> (double) (it.grantedAt() - it.askedAt()) / scenario.unit().toNanos())
            .toList();
    return new ExclusionResult(
        counted.size(),
        waits.size(),
        waits.stream().filter(wait -> wait <= EXPIRY_UNITS).count(),
        load.history().stream()
            .filter(it -> it.grantedAt() >= fromNanos && it.grantedAt() < toNanos)
            .count(),
        sent,
        waits.stream().mapToDouble(Double::doubleValue).sum());
  }

  private Duration units(double count) {
    return Duration.ofNanos((long) (count * scenario.unit().toNanos()));
  }
}
