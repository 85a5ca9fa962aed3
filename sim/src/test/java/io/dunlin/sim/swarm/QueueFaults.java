package io.dunlin.sim.swarm;

import io.dunlin.core.queue.Backlog;
import io.dunlin.core.queue.InDoubt;
import io.dunlin.core.store.StoreException;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.disk.SimDisk;
import io.dunlin.sim.queue.QueueWorkload;
import io.dunlin.sim.swarm.Reach.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** The faults of one queue swarm: some at random times, and some aimed at the syncs that matter. */
final class QueueFaults {
  private static final Duration RESTART_GAP = Duration.ofMillis(100);
  private static final long ROOMY = 1L << 40;

  private final Simulation sim;
  private final Dice dice;
  private final List<SimNode> nodes;
  private final Terrain terrain;
  private final Splits splits;
  private final QueueWorkload load;
  private final Reach reach;
  private final Duration end;
  private final Set<SimNode> down = new LinkedHashSet<>();
  private final List<String> log = new ArrayList<>();
  private int aimedAtHandOvers;
  private int aimedAtTransactions;
  private boolean restarting;

  QueueFaults(
      Simulation sim, Dice dice, Terrain terrain, QueueWorkload load, Reach reach, Duration end) {
    this.sim = sim;
    this.dice = dice;
    this.terrain = terrain;
    this.load = load;
    this.reach = reach;
    this.end = end;
    nodes = sim.allNodes();
    splits = new Splits(nodes);
  }

  /** Each run leaves out some kinds, since one kind can hide what another would show. */
  void schedule() {
    sometimes(terrain::impair);
    sometimes(() -> later("cut", terrain.cut(), outage()));
    sometimes(() -> split("isolate", splits::isolate));
    sometimes(() -> split("deafen", splits::deafen));
    sometimes(() -> split("mute", splits::mute));
    sometimes(() -> pause(dice.pick(nodes)));
    sometimes(() -> kill("crash", dice.pick(nodes), SimNode::crash));
    sometimes(() -> kill("power cut", dice.pick(nodes), SimNode::powerCut));
    sometimes(() -> leave(dice.pick(nodes)));
    for (int i = dice.chance(0.3) ? 6 : 1; i > 0; i--) {
      sometimes(() -> leave(fullest()));
    }
    sometimes(() -> strain(dice.pick(nodes)));
    sometimes(() -> strain(fullest()));
    if (dice.chance(0.15)) {
      sim.at(dice.millis(1, 5000), () -> ferry(0));
    }
    aimedAtHandOvers = dice.chance(0.3) ? 0 : dice.scale(1, 10);
    aimedAtTransactions = dice.chance(0.3) ? 0 : dice.scale(1, 12);
    double aim = 0.02 + dice.upTo(0.2);
    nodes.forEach(node -> node.disk().watchSyncs(() -> onSync(node, aim)));
  }

  void sometimes(Runnable fault) {
    for (int i = dice.chance(0.5) ? 0 : dice.scale(1, 6); i > 0; i--) {
      sim.at(Duration.ofMillis(dice.between(0, (int) end.toMillis() - 1)), fault);
    }
  }

  /** Whether a consumer can have been out of touch with an owner that restarted. */
  boolean mayLeaveStaleLeases() {
    return restarting;
  }

  List<String> log() {
    return log;
  }

  /** Strikes in the middle of a sync that a hand-over or a transaction waits for, or soon after. */
  private void onSync(SimNode node, double aim) {
    if (isCalm() || !node.isUp() || aimedAtHandOvers + aimedAtTransactions == 0) {
      return;
    }
    List<SimNode> parties = partiesWith(node, true);
    if (!parties.isEmpty() && aimedAtHandOvers > 0 && dice.chance(0.4)) {
      aimedAtHandOvers--;
      strike(dice.chance(0.6) ? node : dice.pick(parties));
    } else if (aimedAtTransactions > 0 && dice.chance(aim)) {
      parties = partiesWith(node, false);
      if (!parties.isEmpty() || load.isCoordinating(node)) {
        aimedAtTransactions--;
        strike(parties.isEmpty() || dice.chance(0.6) ? node : dice.pick(parties));
      }
    }
  }

  private void strike(SimNode victim) {
    Runnable blow =
        dice.pick(
            List.of(
                () -> kill("aimed crash", victim, SimNode::crash),
                () -> kill("aimed power cut", victim, SimNode::powerCut),
                () -> kill("aimed power cut", victim, SimNode::powerCut),
                () ->
                    later(
                        "aimed isolation of " + victim,
                        splits.isolate(List.of(victim)),
                        outage())));
    sim.after(Duration.ofNanos(1000L * dice.scale(200, 8000)), blow);
  }

  /** The nodes that this one awaits, or that await it. */
  private List<SimNode> partiesWith(SimNode node, boolean handOver) {
    return nodes.stream()
        .filter(other -> awaits(node, other, handOver) || awaits(other, node, handOver))
        .toList();
  }

  private static boolean awaits(SimNode node, SimNode other, boolean handOver) {
    if (node.isUp() && !node.equals(other)) {
      for (InDoubt doubt : node.engine().queues().inDoubt()) {
        if (doubt.handOver() == handOver && doubt.awaited().equals(other.name())) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean awaitsAny(SimNode node, boolean handOver) {
    return nodes.stream().anyMatch(other -> awaits(node, other, handOver));
  }

  private void kill(String name, SimNode node, Consumer<SimNode> fault) {
    if (isCalm() || !node.isUp()) {
      return;
    }
    reach.countIf(Path.CRASH_OF_GIVER, awaitsAny(node, true));
    reach.countIf(Path.CRASH_OF_TAKER, nodes.stream().anyMatch(it -> awaits(it, node, true)));
    reach.countIf(Path.CRASH_OF_VOTER, awaitsAny(node, false));
    reach.countIf(Path.CRASH_OF_COORDINATOR, load.isCoordinating(node));
    fault.accept(node);
    restartLater(name, node);
  }

  private void leave(SimNode node) {
    if (node.isRunning() && !down.contains(node)) {
      node.leave();
      restartLater("leave", node);
    }
  }

  private SimNode fullest() {
    SimNode fullest = nodes.get(0);
    for (SimNode node : nodes) {
      fullest = stored(node) > stored(fullest) ? node : fullest;
    }
    return fullest;
  }

  private static long stored(SimNode node) {
    return node.isRunning()
        ? node.engine().queues().backlogs().stream().mapToLong(Backlog::messages).sum()
        : 0;
  }

  private void restartLater(String name, SimNode node) {
    restarting = true;
    if (down.add(node)) {
      later(name + " " + node, () -> restart(node), outage());
    } else {
      log.add("%s %s at %d ms".formatted(name, node, sim.now().toMillis()));
    }
  }

  /** Waits for an exit to end, as a supervisor does, and tries again if the disk is failing. */
  private void restart(SimNode node) {
    if (!node.isUp()) {

      try {
        node.start();
        down.remove(node);
        log.add("%s is back at %d ms".formatted(node, sim.now().toMillis()));
        reach.countIf(Path.RESTART_WITH_PARCEL, awaitsAny(node, true));
        reach.countIf(Path.RESTART_WITH_VOTE, awaitsAny(node, false));
        return;
      } catch (StoreException e) {
        log.add("%s cannot start at %d ms".formatted(node, sim.now().toMillis()));
      }
    }
    sim.after(RESTART_GAP, () -> restart(node));
  }

  /** Keeps the two ends apart for the rest of the storm, while those between meet each in turn. */
  private void ferry(int away) {
    Runnable heal = splits.isolate(List.of(nodes.get(away)));
    Runnable turn =
        () -> {
          heal.run();
          if (!isCalm()) {
            ferry(nodes.size() - 1 - away);
          }
        };
    later("ferry away from " + nodes.get(away), turn, dice.millis(2000, 20_000));
  }

  private void pause(SimNode node) {
    if (node.isUp()) {
      node.pause();
      later("pause " + node, node::resume, outage());
    }
  }

  private void strain(SimNode node) {
    SimDisk disk = node.disk();
    switch (dice.between(0, 2)) {
      case 0 -> {
        disk.capacity(dice.chance(0.5) ? 0 : disk.usedBytes() + dice.scale(1000, 1 << 20));
        later("full disk " + node, () -> disk.capacity(ROOMY), outage());
      }
      case 1 -> {
        disk.failureRate(dice.chance(0.3) ? 1 : dice.upTo(0.5));
        later("failing disk " + node, () -> disk.failureRate(0), outage());
      }
      default -> {
        disk.syncTime(Duration.ofMillis(10), dice.millis(20, 3000));
        Runnable cure = () -> disk.syncTime(Duration.ofMillis(1), Duration.ofMillis(3));
        later("slow disk " + node, cure, outage());
      }
    }
  }

  private void split(String name, Function<List<SimNode>, Runnable> barrier) {
    List<SimNode> side =
        List.copyOf(new LinkedHashSet<>(List.of(dice.pick(nodes), dice.pick(nodes))));
    side = dice.chance(0.6) ? side.subList(0, 1) : side;
    later(name + " " + side, barrier.apply(side), outage());
  }

  /** A blink, or about the 10 s that a session outlasts, or about the 60 s of retention. */
  private Duration outage() {
    if (dice.chance(0.45)) {
      return dice.millis(5, 3000);
    }
    return end.toSeconds() > 60 && dice.chance(0.4)
        ? dice.millis(55_000, 80_000)
        : dice.millis(5000, 20_000);
  }

  private boolean isCalm() {
    return sim.now().compareTo(end) >= 0;
  }

  /** Ends a fault, by the end of the storm at the latest. */
  private void later(String fault, Runnable cure, Duration length) {
    Duration at = sim.now().plus(length);
    Duration until = isCalm() ? sim.now() : at.compareTo(end) < 0 ? at : end;
    log.add("%s from %d to %d ms".formatted(fault, sim.now().toMillis(), until.toMillis()));
    sim.at(until, cure);
  }
}
