package io.dunlin.sim.swarm;

import io.dunlin.core.lock.Protocol;
import io.dunlin.core.lock.Safeguard;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.lock.Attempt;
import io.dunlin.sim.lock.LockChecker;
import io.dunlin.sim.lock.LockWorkload;
import io.dunlin.sim.lock.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * One run of one lock protocol: a storm of faults drawn from the seed, which must be safe, then a
 * calm in which every request must be served in turn.
 */
final class LockSwarm {
  /** From the end of the faults, and of the leases that they stranded, until nothing may fail. */
  private static final Duration SETTLING = Duration.ofSeconds(8);

  private static final Duration FAIR_SPELL = Duration.ofSeconds(8);
  private static final Duration SLACK = Duration.ofSeconds(4);
  private static final Duration DRAINING = Duration.ofSeconds(60);

  private final Simulation sim;
  private final Dice dice;
  private final Protocol protocol;
  private final LockTheme theme;
  private final LockFleet fleet;
  private final Terrain terrain;
  private final LockWorkload load;
  private final LockClients clients;
  private final LockStorm storm;

  /** With {@code removed} null, every safeguard is in force. */
  LockSwarm(long seed, Protocol protocol, Safeguard removed) {
    this.protocol = protocol;
    sim = new Simulation(seed);
    dice = new Dice(sim.forkRandom());
    theme = LockTheme.of(seed);
    fleet = new LockFleet(sim, dice, protocol, removed);
    terrain = new Terrain(sim, dice, fleet.nodes);
    load = new LockWorkload(sim);
    clients = new LockClients(sim, dice, load, protocol, theme);
    storm = new LockStorm(sim, dice, fleet, terrain, clients);
  }

  /** Returns the promises that were broken. */
  List<Violation> run() {
    storm.brew(theme);
    sim.runFor(storm.end);
    terrain.calm();
    clients.calm();
    List<Violation> unsafe = load.checker().safety().violations();
    if (!unsafe.isEmpty()) {
      return unsafe;
    }
    LockOperator operator = new LockOperator(sim, dice.pick(fleet.users));
    storm.died.forEach(node -> operator.releasePinsOf(node, load.history()));
    storm.candidates.forEach(operator::seat);
    List<Violation> undone = operator.finish(DRAINING);
    if (!undone.isEmpty()) {
      return undone;
    }
    sim.runFor(SETTLING.plus(protocol == Protocol.WALK ? Duration.ZERO : clients.lease()));

    long calmNanos = sim.nowNanos();
    sim.runFor(FAIR_SPELL);
    clients.stop();
    load.runUntilIdle(DRAINING);
    LockChecker checks = load.checker().safety().progress(calmNanos);
    return (clients.mixesProtocols() ? checks : checks.fairness(calmNanos, SLACK)).violations();
  }

  long grants() {
    return load.history().stream().filter(Attempt::wasGranted).count();
  }

  long fingerprint() {
    return sim.fingerprint();
  }

  /** The faults and the attempts, one to a line. */
  String story() {
    List<String> lines = new ArrayList<>(storm.log);
    load.history().forEach(attempt -> lines.add(attempt.toString()));
    return String.join("\n", lines);
  }

  @Override
  public String toString() {
    return "%s, voters %s, %s, %s until %d s"
        .formatted(terrain, fleet.voters, clients, theme, storm.end.toSeconds());
  }
}
