package io.dunlin.sim.swarm;

import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One run: a storm of faults drawn from the seed, then a calm in which everything must settle. Each
 * run leaves out some kinds of fault, since one kind can hide what another would show.
 */
final class Swarm {
  /** From the end of the storm until all is delivered or reported missing. */
  private static final Duration SETTLING = Duration.ofSeconds(30);

  /** For one more message after that. It is too short for any periodic refresh to be the cure. */
  private static final Duration PROBING = Duration.ofSeconds(3);

  private static final Duration CHECK_GAP = Duration.ofMillis(100);
  private static final int MOST_BYTES = 12 << 20;

  private enum Weather {
    /** No fault comes near the default retention, so nothing may be lost. */
    ROUGH,
    /** Retention is small and faults are long, so there may be gaps. */
    SEVERE,
    /** Retention is small, but nobody stops for long. Waiting for laggards must prevent gaps. */
    GUSTY
  }

  private final Simulation sim;
  private final Dice dice;
  private final List<SimNode> nodes = new ArrayList<>();
  private final Set<SimNode> disturbed = new LinkedHashSet<>();
  private final Terrain terrain;
  private final Applications applications;
  private final Duration storm;
  private final Weather weather;
  private Duration retention = Duration.ofSeconds(60);
  private int retentionBytes = 64 << 20;
  private int bytesLeft;

  Swarm(long seed) {
    sim = new Simulation(seed);
    dice = new Dice(sim.forkRandom());
    weather = dice.pick(List.of(Weather.values()));
    storm = Duration.ofSeconds(dice.between(3, weather == Weather.SEVERE ? 40 : 20));
    if (weather != Weather.ROUGH) {
      retention = dice.millis(3000, 60_000);
      retentionBytes = dice.scale(32 << 10, 4 << 20);
    }
    sim.defaults().retention(retention).retentionBytes(retentionBytes);
    for (int i = dice.between(3, 8); i > 0; i--) {
      nodes.add(sim.node("n" + nodes.size(), it -> it.drift(dice.upTo(0.02) - 0.01)));
    }
    terrain = new Terrain(sim, dice, nodes);
    applications = new Applications(sim, dice);
    // No more than a publisher retains can cross in one round trip.
    long carried = Math.min(5L * terrain.bytesPerSecond(), 16L * retentionBytes);
    bytesLeft = (int) Math.min(carried, dice.scale(200_000, MOST_BYTES));
  }

  /** Returns how many messages were delivered. */
  long run() {
    for (int i = dice.between(1, 4); i > 0; i--) {
      onSomeNode(applications::subscribe);
    }
    onSomeNode(this::publish);
    scheduleStorm();
    sim.runFor(storm);

    terrain.calm();
    applications.hurry();
    awaitNone("settled", applications::unfinished, SETTLING);
    sim.runFor(SETTLING.dividedBy(6));
    applications.probe();
    awaitNone("delivered after settling", applications::unfinished, PROBING);
    if (weather != Weather.SEVERE) {
      awaitNone("free of gaps", applications::losses, Duration.ZERO);
    }
    applications.requestConfirmation();
    awaitNone("confirmed", applications::misinformed, retention.plus(SETTLING));
    return applications.delivered();
  }

  long fingerprint() {
    return sim.fingerprint();
  }

  private void scheduleStorm() {
    List<Runnable> kinds = new ArrayList<>();
    kinds.add(() -> onSomeNode(this::publish));
    kinds.add(applications::unsubscribe);
    kinds.add(applications::requestConfirmation);
    kinds.add(() -> later(applications.stall()));
    kinds.add(() -> disturb(SimNode::pause, SimNode::resume));
    if (weather != Weather.GUSTY) {
      kinds.add(() -> onSomeNode(applications::subscribe));
      kinds.add(terrain::impair);
      kinds.add(() -> later(terrain.cut()));
      kinds.add(() -> disturb(SimNode::crash, SimNode::restart));
      kinds.add(() -> disturb(SimNode::leave, SimNode::restart));
      for (int i = dice.between(0, nodes.size()); i > 0; i--) {
        terrain.impair();
      }
    }
    for (Runnable kind : kinds) {
      for (int i = dice.chance(0.3) ? 0 : dice.scale(1, 12); i > 0; i--) {
        sim.at(Duration.ofMillis(dice.between(0, (int) storm.toMillis() - 1)), kind);
      }
    }
  }

  private void publish(SimNode node) {
    int bytes = Math.max(100, bytesLeft / 2);
    bytesLeft -= bytes;
    applications.publish(node, bytes, storm.minus(sim.now()));
  }

  private void disturb(Consumer<SimNode> fault, Consumer<SimNode> cure) {
    onSomeNode(
        node -> {
          disturbed.add(node);
          fault.accept(node);
          later(
              () -> {
                cure.accept(node);
                disturbed.remove(node);
              });
        });
  }

  private void onSomeNode(Consumer<SimNode> action) {
    SimNode node = dice.pick(nodes);
    if (!disturbed.contains(node)) {
      action.accept(node);
    }
  }

  /** Ends a fault, by the end of the storm at the latest. */
  private void later(Runnable cure) {
    Duration at = sim.now().plus(dice.millis(20, weather == Weather.GUSTY ? 600 : 40_000));
    sim.at(at.compareTo(storm) < 0 ? at : storm, cure);
  }

  private void awaitNone(String state, Supplier<List<String>> complaints, Duration limit) {
    Duration deadline = sim.now().plus(limit);
    while (!complaints.get().isEmpty()) {
      if (sim.now().compareTo(deadline) >= 0) {
        throw sim.failure(
            "not %s within %s (%s, %s for %s, retention %s or %d bytes): %s"
                .formatted(
                    state,
                    limit,
                    terrain,
                    weather,
                    storm,
                    retention,
                    retentionBytes,
                    complaints.get()));
      }
      sim.runFor(CHECK_GAP);
    }
  }
}
