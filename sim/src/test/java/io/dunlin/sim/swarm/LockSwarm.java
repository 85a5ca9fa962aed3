package io.dunlin.sim.swarm;

import io.dunlin.core.lock.LockSettings;
import io.dunlin.core.lock.Protocol;
import io.dunlin.core.lock.Sabotage;
import io.dunlin.core.lock.Safeguard;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.lock.Attempt;
import io.dunlin.sim.lock.LockChecker;
import io.dunlin.sim.lock.LockWorkload;
import io.dunlin.sim.lock.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One run of one lock protocol: a storm of faults drawn from the seed, which must be safe, then a
 * calm in which every request must be served in turn. Each run leaves out some kinds of fault.
 */
final class LockSwarm {
  /** Voters find each other and elect a leader. Some storms do not wait for that. */
  private static final Duration BOOT = Duration.ofSeconds(6);

  /** From the end of the faults, and of the leases that they stranded, until nothing may fail. */
  private static final Duration SETTLING = Duration.ofSeconds(8);

  private static final Duration FAIR_SPELL = Duration.ofSeconds(8);
  private static final Duration SLACK = Duration.ofSeconds(4);
  private static final Duration DRAINING = Duration.ofSeconds(60);

  private final Simulation sim;
  private final Dice dice;
  private final Protocol protocol;
  private final List<SimNode> nodes = new ArrayList<>();
  private final List<SimNode> voters;
  private final List<SimNode> members;
  private final Set<SimNode> disturbed = new LinkedHashSet<>();
  private final Set<SimNode> died = new LinkedHashSet<>();
  private final List<String> log = new ArrayList<>();
  private final Terrain terrain;
  private final Splits splits;
  private final LockWorkload load;
  private final LockClients clients;
  private final Duration stormEnd;
  private SimNode wiped;

  /** With {@code removed} null, every safeguard is in force. */
  LockSwarm(long seed, Protocol protocol, Safeguard removed) {
    this.protocol = protocol;
    sim = new Simulation(seed);
    dice = new Dice(sim.forkRandom());
    for (int i = dice.between(3, 6); i > 0; i--) {
      nodes.add(sim.stoppedNode("n" + nodes.size()));
    }
    voters =
        protocol == Protocol.WALK ? List.of() : some(nodes.size() > 4 && dice.chance(0.3) ? 5 : 3);
    members = protocol == Protocol.WALK && dice.chance(0.3) ? some(nodes.size() - 1) : nodes;
    LockSettings settings =
        protocol == Protocol.WALK
            ? LockSettings.NONE.withRoster(names(members))
            : LockSettings.NONE.withVoters(names(voters));
    for (SimNode node : nodes) {
      node.settings().locks(removed == null ? settings : Sabotage.without(removed, settings));
    }
    terrain = new Terrain(sim, dice, nodes);
    splits = new Splits(nodes);
    load = new LockWorkload(sim);
    clients = new LockClients(sim, dice, load, protocol);
    stormEnd = BOOT.plusSeconds(dice.between(10, 35));
  }

  /** Returns the promises that were broken. */
  List<Violation> run() {
    nodes.forEach(this::start);
    scheduleStorm();
    sim.runFor(stormEnd);
    terrain.calm();
    clients.calm();
    List<Violation> unsafe = load.checker().safety().violations();
    if (!unsafe.isEmpty()) {
      return unsafe;
    }
    clearUp();
    sim.runFor(SETTLING.plus(protocol == Protocol.WALK ? Duration.ZERO : clients.lease()));

    long calmNanos = sim.nowNanos();
    sim.runFor(FAIR_SPELL);
    clients.stop();
    load.runUntilIdle(DRAINING);
    LockChecker checks = load.checker().safety().progress(calmNanos).fairness(calmNanos, SLACK);
    return checks.violations();
  }

  long grants() {
    return load.history().stream().filter(Attempt::wasGranted).count();
  }

  long fingerprint() {
    return sim.fingerprint();
  }

  /** The faults and the attempts, one to a line. */
  String story() {
    List<String> lines = new ArrayList<>(log);
    load.history().forEach(attempt -> lines.add(attempt.toString()));
    return String.join("\n", lines);
  }

  private void scheduleStorm() {
    List<Runnable> kinds = new ArrayList<>();
    kinds.add(terrain::impair);
    kinds.add(() -> later("cut", terrain.cut(), outage()));
    kinds.add(() -> split("isolate", splits::isolate));
    kinds.add(() -> split("deafen", splits::deafen));
    kinds.add(() -> split("mute", splits::mute));
    kinds.add(() -> disturb("pause", SimNode::pause, SimNode::resume));
    kinds.add(() -> disturb("crash", SimNode::crash, this::restart));
    kinds.add(() -> disturb("power cut", SimNode::powerCut, this::restart));
    kinds.add(() -> disturb("leave", SimNode::leave, this::restart));
    int from = dice.chance(0.2) ? 0 : (int) BOOT.toMillis();
    for (Runnable kind : kinds) {
      for (int i = dice.chance(0.45) ? 0 : dice.scale(1, 8); i > 0; i--) {
        sim.at(Duration.ofMillis(dice.between(from, (int) stormEnd.toMillis() - 1)), kind);
      }
    }
    // The walk's survey makes a wiped member safe only where every member is asked.
    if (dice.chance(0.2) && !(protocol == Protocol.WALK && clients.hasSemaphore())) {
      int at = dice.between((int) BOOT.toMillis(), (int) stormEnd.toMillis() - 1);
      sim.at(Duration.ofMillis(at), this::wipe);
    }
  }

  private void split(String name, Function<List<SimNode>, Runnable> barrier) {
    List<SimNode> side = victims();
    later(name + " " + side, barrier.apply(side), outage());
  }

  private void disturb(String name, Consumer<SimNode> fault, Consumer<SimNode> cure) {
    Duration length = outage();
    victims().forEach(node -> disturb(name, node, fault, cure, length));
  }

  private void disturb(
      String name, SimNode node, Consumer<SimNode> fault, Consumer<SimNode> cure, Duration length) {
    if (disturbed.add(node)) {
      fault.accept(node);
      Runnable recover =
          () -> {
            cure.accept(node);
            disturbed.remove(node);
          };
      later(name + " " + node, recover, length);
    }
  }

  private void wipe() {
    Consumer<SimNode> fault =
        node -> {
          wiped = node;
          node.powerCut();
          node.disk().wipe();
        };
    disturb("wipe", dice.pick(voters.isEmpty() ? members : voters), fault, this::restart, outage());
  }

  /** Faults that strike a holder or the voters are the ones that test most. */
  private List<SimNode> victims() {
    List<String> holders = clients.holders();
    if (!holders.isEmpty() && dice.chance(0.4)) {
      String holder = dice.pick(holders);
      return nodes.stream().filter(node -> node.name().equals(holder)).toList();
    }
    if (!voters.isEmpty() && dice.chance(0.5)) {
      return dice.chance(0.2) ? voters : List.of(dice.pick(voters));
    }
    return some(dice.chance(0.6) ? 1 : dice.between(1, nodes.size() - 1));
  }

  /** Either a blink, or about a lease or two. */
  private Duration outage() {
    int leaseMillis = (int) clients.lease().toMillis();
    return dice.chance(0.5) ? dice.millis(5, 2000) : dice.millis(leaseMillis / 2, 2 * leaseMillis);
  }

  /** Ends a fault, by the end of the storm at the latest. */
  private void later(String fault, Runnable cure, Duration length) {
    Duration at = sim.now().plus(length);
    Duration end = at.compareTo(stormEnd) < 0 ? at : stormEnd;
    log.add("%s from %d to %d ms".formatted(fault, sim.now().toMillis(), end.toMillis()));
    sim.at(end, cure);
  }

  private void restart(SimNode node) {
    died.add(node);
    clients.barFromPinning(node);
    if (node.isUp()) {
      node.crash();
    }
    start(node);
  }

  private void start(SimNode node) {
    node.settings().drift(dice.pick(List.of(-0.01, 0.01, dice.upTo(0.02) - 0.01)));
    node.start();
    if (members.contains(node)) {
      clients.startOn(node);
    }
  }

  private void clearUp() {
    LockOperator operator = new LockOperator(sim, dice.pick(nodes));
    died.forEach(node -> operator.releasePinsOf(node, load.history()));
    if (wiped != null && !voters.isEmpty()) {
      operator.reseat(wiped);
    }
    operator.awaitDone(DRAINING);
  }

  private List<SimNode> some(int count) {
    List<SimNode> left = new ArrayList<>(nodes);
    return IntStream.range(0, count)
        .mapToObj(i -> left.remove(dice.between(0, left.size() - 1)))
        .toList();
  }

  private static List<String> names(List<SimNode> nodes) {
    return nodes.stream().map(SimNode::name).toList();
  }

  @Override
  public String toString() {
    return "%s, voters %s, %s, storm until %d s"
        .formatted(terrain, voters, clients, stormEnd.toSeconds());
  }
}
