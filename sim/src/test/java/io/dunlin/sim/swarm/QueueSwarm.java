package io.dunlin.sim.swarm;

import io.dunlin.core.queue.Outcome.Status;
import io.dunlin.core.queue.QueueSettings;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.queue.Channel.Kind;
import io.dunlin.sim.queue.Commit;
import io.dunlin.sim.queue.Handout;
import io.dunlin.sim.queue.Producer;
import io.dunlin.sim.queue.QueueChecker;
import io.dunlin.sim.queue.QueueWorkload;
import io.dunlin.sim.queue.Worker;
import io.dunlin.sim.swarm.Reach.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One run of queues and stored subscriptions: a storm of faults drawn from the seed, which must be
 * safe, then a calm in which every store must drain.
 */
final class QueueSwarm {
  private static final Duration DRAINING = Duration.ofSeconds(150);
  private static final Duration MEETING = Duration.ofSeconds(30);

  /** A storm this short, and finding routes after it, keep nobody away for the retention time. */
  private static final Duration SHORT_STORM = Duration.ofSeconds(40);

  private static final Pattern FALSE_ALARM = Pattern.compile("a copy|damage|another key");

  private final Simulation sim;
  private final Dice dice;
  private final List<SimNode> nodes = new ArrayList<>();
  private final List<SimNode> keepers = new ArrayList<>();
  private final Reach reach = new Reach();
  private final Duration storm;
  private final Terrain terrain;
  private final QueueWorkload load;
  private final QueueUsers users;
  private final QueueFaults faults;

  QueueSwarm(long seed) {
    sim = new Simulation(seed);
    dice = new Dice(sim.forkRandom());
    storm = Duration.ofSeconds(dice.chance(0.15) ? dice.between(70, 110) : dice.between(8, 40));
    boolean tight = dice.chance(0.2);
    for (int i = dice.between(2, 5); i > 0; i--) {
      addNode(tight);
    }
    terrain = new Terrain(sim, dice, nodes);
    load = new QueueWorkload(sim);
    int bytes = Math.min(200_000, 2 * terrain.bytesPerSecond());
    users = new QueueUsers(dice, load, nodes, storm, bytes);
    faults = new QueueFaults(sim, dice, terrain, load, reach, storm);
  }

  /** Throws if a promise is broken. */
  Reach run() {
    nodes.forEach(SimNode::start);
    faults.schedule();
    faults.sometimes(users::moveSubscriber);
    if (dice.chance(0.2)) {
      faults.sometimes(users::unsubscribe);
    }
    sim.every(Duration.ofSeconds(1), this::lookForCarriers);
    sim.runFor(storm);
    terrain.calm();
    load.producers().forEach(Producer::stop);
    load.workers().forEach(Worker::behave);
    boolean membersKept = storm.compareTo(SHORT_STORM) <= 0;
    boolean drained = load.runUntilDrained(DRAINING);
    if (drained && !load.checker().completeness(membersKept).violations().isEmpty()) {
      // Stores are empty, too, until a publisher hears of the subscription that it owes.
      sim.runFor(MEETING);
      drained = load.runUntilDrained(DRAINING);
    }
    QueueChecker checks = load.checker().safety();
    load.require(faults.mayLeaveStaleLeases() ? checks : checks.freshness());
    if (!drained) {
      throw sim.failure("not drained: " + load.unfinished());
    }
    load.require(checks.completeness(membersKept));
    for (SimNode node : nodes) {
      if (node.warnings().stream().anyMatch(FALSE_ALARM.asPredicate())) {
        throw sim.failure(node + " raised a false alarm: " + node.warnings());
      }
    }
    countOutcomes();
    return reach;
  }

  long fingerprint() {
    return sim.fingerprint();
  }

  /** The faults, the warnings and the history, one to a line. */
  String story() {
    List<String> lines = new ArrayList<>(List.of(users.toString()));
    lines.addAll(faults.log());
    nodes.forEach(node -> node.warnings().forEach(warning -> lines.add(node + ": " + warning)));
    lines.add(load.history().story());
    return String.join("\n", lines);
  }

  private void addNode(boolean tight) {
    SimNode node = sim.stoppedNode("n" + nodes.size());
    nodes.add(node);
    QueueSettings usual = QueueSettings.DEFAULTS;
    QueueSettings settings =
        new QueueSettings(
            dice.chance(0.5),
            tight ? dice.scale(2000, 200_000) : usual.quotaBytes(),
            tight ? dice.scale(1, 200_000) : usual.carryBytes(),
            usual.maxMessages(),
            usual.backfill(),
            false);
    node.settings().queues(settings).drift(dice.pick(List.of(-0.01, 0.01, dice.upTo(0.02) - 0.01)));
    if (settings.keeper()) {
      keepers.add(node);
    }
  }

  private void lookForCarriers() {
    for (SimNode node : nodes) {
      boolean reads =
          load.workers().stream()
              .anyMatch(it -> it.node().equals(node) && it.channel().kind() == Kind.DURABLE);
      if (node.isUp() && !reads && reach.of(Path.CARRYING) == 0) {
        reach.count(
            Path.CARRYING,
            node.engine().queues().backlogs().stream().mapToLong(it -> it.carried()).sum());
      }
    }
  }

  private void countOutcomes() {
    for (Commit commit : load.history().commits()) {
      Status status = commit.status();
      reach.countIf(Path.TWO_PHASE_COMMIT, status == Status.DONE && commit.isTwoPhase());
      reach.countIf(Path.SEVERAL_OWNERS, status == Status.DONE && commit.owners() > 1);
      reach.countIf(Path.REFUSED, status == Status.REFUSED);
      reach.countIf(Path.UNKNOWN, status == Status.UNKNOWN);
      reach.countIf(Path.FULL_OR_BUSY, status == Status.FULL || status == Status.BUSY);
    }
    for (Handout handout : load.history().handouts()) {
      Kind kind = handout.channel().kind();
      reach.count(Path.DELIVERY, 1);
      reach.countIf(Path.REDELIVERY, handout.deliveryCount() > 1);
      reach.countIf(Path.DEAD_LETTER, kind == Kind.DEAD_LETTERS);
      reach.countIf(
          Path.HANDED_OVER,
          kind == Kind.QUEUE && !handout.owner().equals(handout.posting().node()));
    }
    reach.count(Path.STALE_DELIVERY, load.checker().freshness().violations().size());
  }

  @Override
  public String toString() {
    return "%s, keepers %s, storm of %d s".formatted(terrain, keepers, storm.toSeconds());
  }
}
