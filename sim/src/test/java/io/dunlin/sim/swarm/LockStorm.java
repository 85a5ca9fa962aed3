package io.dunlin.sim.swarm;

import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.Locks;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** The faults of a lock swarm, all over by {@link #end}. */
final class LockStorm {
  /** Voters find each other and elect a leader. Some storms do not wait for that. */
  private static final Duration BOOT = Duration.ofSeconds(5);

  final Duration end;
  final Set<SimNode> died = new LinkedHashSet<>();

  /** The wiped voter or the spare that an operator has to seat, if there is one. */
  final List<SimNode> candidates = new ArrayList<>();

  final List<String> log = new ArrayList<>();

  private final Simulation sim;
  private final Dice dice;
  private final LockFleet fleet;
  private final Terrain terrain;
  private final LockClients clients;
  private final Splits splits;
  private final Set<SimNode> disturbed = new LinkedHashSet<>();

  LockStorm(Simulation sim, Dice dice, LockFleet fleet, Terrain terrain, LockClients clients) {
    this.sim = sim;
    this.dice = dice;
    this.fleet = fleet;
    this.terrain = terrain;
    this.clients = clients;
    splits = new Splits(fleet.nodes);
    end = BOOT.plusSeconds(dice.between(15, 40));
  }

  /** Starts the nodes, and schedules what will befall them. */
  void brew(LockTheme theme) {
    fleet.nodes.forEach(this::start);
    switch (theme) {
      case MIXED -> mix();
      case STRANDING -> repeatedly(() -> silence(holder(), leases(1.1, 1.8)));
      case AMNESIA -> {
        sim.at(BOOT, () -> slowDisks(end));
        repeatedly(() -> clients.ambush(() -> duringStorm(this::blackOut)));
      }
      case SLUGGISH -> {
        sim.at(BOOT, () -> slowDisks(end));
        repeatedly(() -> silence(victims(), leases(0.5, 1.1)));
        repeatedly(() -> silence(fleet.some(1), leases(0.5, 1.1)));
      }
      case WIPING -> {
        if (fleet.voters.isEmpty()) {
          mix();
        } else {
          sim.at(BOOT, this::wipeBesideALaggard);
        }
      }
    }
  }

  /** Leaves out some kinds of fault, since one kind can hide what another would show. */
  private void mix() {
    Duration begin = dice.chance(0.2) ? Duration.ZERO : BOOT;
    List<Runnable> kinds =
        List.of(
            terrain::impair,
            () -> later("cut", terrain.cut(), outage()),
            () -> split("isolate", splits::isolate),
            () -> split("deafen", splits::deafen),
            () -> split("mute", splits::mute),
            () -> disturb("pause", SimNode::pause, SimNode::resume),
            () -> disturb("crash", SimNode::crash, this::restart),
            () -> disturb("power cut", SimNode::powerCut, this::restart),
            () -> disturb("leave", SimNode::leave, this::restart),
            () -> slowDisks(dice.millis(3000, 30_000)),
            this::announceAbsence);
    for (Runnable kind : kinds) {
      for (int i = dice.chance(0.5) ? 0 : dice.scale(1, 8); i > 0; i--) {
        sometime(begin, dice.chance(0.4) ? () -> clients.ambush(() -> duringStorm(kind)) : kind);
      }
    }
    // Voters that have never met cannot tell a wiped one from a new one, and the walk's survey
    // makes a wiped member safe only for locks that ask every member.
    boolean mayWipe = fleet.voters.isEmpty() ? !clients.hasSemaphore() : begin.equals(BOOT);
    if (mayWipe && dice.chance(0.35)) {
      sometime(begin, fleet.spares().isEmpty() ? this::wipe : this::recruit);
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

  private void silence(List<SimNode> side, Duration length) {
    switch (dice.between(0, 3)) {
      case 0 -> later("isolate " + side, splits.isolate(side), length);
      case 1 -> later("mute " + side, splits.mute(side), length);
      case 2 -> later("deafen " + side, splits.deafen(side), length);
      default -> side.forEach(it -> disturb("pause", it, SimNode::pause, SimNode::resume, length));
    }
  }

  /** Spares the holders, who could otherwise not overlap with anyone. */
  private void blackOut() {
    List<String> holders = clients.holders();
    for (SimNode node : fleet.voters.isEmpty() ? fleet.users : fleet.voters) {
      if (!holders.contains(node.name()) || dice.chance(0.3)) {
        disturb("power cut", node, SimNode::powerCut, this::restart, dice.millis(5, 500));
      }
    }
  }

  private void wipeBesideALaggard() {
    List<SimNode> behind = fleet.voters.subList(0, fleet.voters.size() / 2);
    SimNode victim = fleet.voters.get(behind.size());
    List<SimNode> ahead = fleet.voters.subList(behind.size() + 1, fleet.voters.size());
    Duration lag = leases(1, 2);
    later("isolate " + behind, splits.isolate(behind), lag);
    sim.after(
        lag,
        () -> {
          later("isolate " + ahead, splits.isolate(ahead), leases(2, 4));
          wipe(victim, dice.millis(5, 500));
        });
  }

  /** Widens every window between a write and its sync, and between a proposal and its commit. */
  private void slowDisks(Duration length) {
    Duration most = dice.millis(100, 1500);
    fleet.nodes.forEach(node -> node.disk().syncTime(most.dividedBy(3), most));
    Runnable cure =
        () ->
            fleet.nodes.forEach(
                node -> node.disk().syncTime(Duration.ofMillis(1), Duration.ofMillis(3)));
    later("syncs of " + most.toMillis() + " ms", cure, length);
  }

  private void announceAbsence() {
    Duration length = outage();
    Duration announced = dice.millis(100, 100 + (int) end.minus(sim.now()).toMillis());
    Consumer<SimNode> fault =
        node -> {
          node.run(engine -> engine.locks().disconnect(announced, ignored(), node.nowNanos()));
          Runnable drop = () -> later("isolate " + node, splits.isolate(List.of(node)), length);
          sim.after(dice.millis(1, 500), () -> duringStorm(drop));
        };
    Consumer<SimNode> cure = node -> node.run(engine -> engine.locks().reconnect(node.nowNanos()));
    disturb("absence", dice.pick(fleet.users), fault, cure, length);
  }

  private void wipe() {
    wipe(dice.pick(fleet.voters.isEmpty() ? fleet.users : fleet.voters), outage());
  }

  private void wipe(SimNode victim, Duration length) {
    Consumer<SimNode> fault =
        node -> {
          node.powerCut();
          node.disk().wipe();
          if (fleet.voters.contains(node)) {
            stand(node);
          }
        };
    disturb("wipe", victim, fault, this::restart, length);
  }

  private void recruit() {
    Consumer<SimNode> fault =
        node -> {
          node.crash();
          fleet.nominate(node);
          stand(node);
        };
    disturb("recruit", dice.pick(fleet.spares()), fault, this::restart, dice.millis(5, 100));
  }

  /** An operator may try to seat it while faults last, so that they strike the change half done. */
  private void stand(SimNode candidate) {
    candidates.add(candidate);
    for (int i = dice.between(0, 3); i > 0; i--) {
      SimNode console = dice.pick(fleet.users);
      Runnable request =
          () ->
              console.run(
                  engine ->
                      engine.locks().addVoter(candidate.name(), ignored(), console.nowNanos()));
      sim.after(dice.millis(1000, 20_000), () -> duringStorm(request));
    }
  }

  /** Faults that strike a holder or the voters are the ones that test most. */
  private List<SimNode> victims() {
    if (dice.chance(0.4)) {
      return holder();
    }
    if (!fleet.voters.isEmpty() && dice.chance(0.5)) {
      return dice.chance(0.35) ? fleet.voters : List.of(dice.pick(fleet.voters));
    }
    return fleet.some(dice.chance(0.6) ? 1 : dice.between(1, fleet.nodes.size() - 1));
  }

  /** One holder, or any one node if nobody holds. */
  private List<SimNode> holder() {
    List<String> names = clients.holders();
    List<SimNode> holders = fleet.nodes.stream().filter(it -> names.contains(it.name())).toList();
    return List.of(dice.pick(holders.isEmpty() ? fleet.nodes : holders));
  }

  private Duration outage() {
    return dice.chance(0.4) ? dice.millis(5, 2000) : leases(0.5, 2.5);
  }

  private Duration leases(double least, double most) {
    long millis = clients.lease().toMillis();
    return dice.millis((int) (least * millis), (int) (most * millis));
  }

  /** About once a lease. */
  private void repeatedly(Runnable fault) {
    for (Duration at = BOOT; at.compareTo(end) < 0; at = at.plus(leases(0.5, 2))) {
      sim.at(at, fault);
    }
  }

  private void sometime(Duration begin, Runnable fault) {
    sim.at(
        Duration.ofMillis(dice.between((int) begin.toMillis(), (int) end.toMillis() - 1)), fault);
  }

  private void duringStorm(Runnable fault) {
    if (sim.now().compareTo(end) < 0) {
      fault.run();
    }
  }

  private void later(String fault, Runnable cure, Duration length) {
    Duration at = sim.now().plus(length);
    Duration until = at.compareTo(end) < 0 ? at : end;
    log.add("%s from %d to %d ms".formatted(fault, sim.now().toMillis(), until.toMillis()));
    sim.at(until, cure);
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
    node.settings().drift(dice.pick(List.of(-0.01, 0.01, -0.01, 0.01, dice.upTo(0.02) - 0.01)));
    node.start();
    if (fleet.users.contains(node)) {
      clients.startOn(node);
    }
  }

  private static <T> Locks.Reply<T> ignored() {
    return new Locks.Reply<>() {
      @Override
      public void onDone(T result, long nowNanos) {}

      @Override
      public void onFailed(LockProblem problem, long nowNanos) {}
    };
  }
}
