package io.dunlin.sim.voters;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.base.Nanos;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.LockReport;
import io.dunlin.core.lock.LockRequest;
import io.dunlin.core.lock.LockSettings;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Locks;
import io.dunlin.core.lock.Protocol;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.lock.Attempt.Outcome;
import io.dunlin.sim.lock.LockUser;
import io.dunlin.sim.lock.LockWorkload;
import io.dunlin.sim.wired.Link;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Voters a, b and c and hosts x, y and z, all wired to each other. Every story must end safe. */
final class Fleet {
  static final Duration LEASE = seconds(6);
  static final List<String> VOTERS = List.of("a", "b", "c");

  final Simulation sim;
  final LockWorkload load;
  final SimNode a;
  final SimNode b;
  final SimNode c;
  final SimNode x;
  final SimNode y;
  final SimNode z;
  private final Map<List<SimNode>, Link> links = new LinkedHashMap<>();

  /** An operator's request, and what came of it. */
  static final class Result<T> implements Locks.Reply<T> {
    T value;
    LockProblem problem;

    @Override
    public void onDone(T result, long nowNanos) {
      value = result;
    }

    @Override
    public void onFailed(LockProblem why, long nowNanos) {
      problem = why;
    }
  }

  interface Request<T> {
    void make(Locks locks, Locks.Reply<T> reply, long nowNanos);
  }

  private Fleet(long seed) {
    sim = new Simulation(seed);
    load = new LockWorkload(sim);
    sim.defaults().locks(LockSettings.NONE.withVoters(VOTERS));
    a = add("a");
    b = add("b");
    c = add("c");
    x = add("x");
    y = add("y");
    z = add("z");
  }

  /**
   * Runs a story on a group that has formed. {@code -Dseed=N} replays; {@code -Dseeds=N} runs more.
   */
  static void run(Consumer<Fleet> story) {
    runUnstarted(
        fleet -> {
          fleet.sim.allNodes().forEach(SimNode::start);
          fleet.leader();
          fleet.sim.runFor(seconds(1));
          story.accept(fleet);
        });
  }

  static void runUnstarted(Consumer<Fleet> story) {
    Long only = Long.getLong("seed");
    long last = only == null ? Long.getLong("seeds", 2) : only;
    for (long seed = only == null ? 1 : only; seed <= last; seed++) {
      try {
        Fleet fleet = new Fleet(seed);
        story.accept(fleet);
        fleet.load.require(fleet.load.checker().safety());
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("replay with -Dseed=" + seed + ": " + e.getMessage(), e);
      }
    }
  }

  static Duration ms(long millis) {
    return Duration.ofMillis(millis);
  }

  static Duration seconds(long seconds) {
    return Duration.ofSeconds(seconds);
  }

  static LockRequest request(LockSpec... locks) {
    return LockRequest.of(locks).withLease(LEASE).withPatient(true);
  }

  static LockRequest dock() {
    return request(LockSpec.mutex("dock"));
  }

  static LockRequest lane(String group, Protocol protocol) {
    return request(LockSpec.group("lane", group)).withProtocol(protocol);
  }

  static long token(LockUser user) {
    return user.attempt().fences().get(0).token();
  }

  /** Adds a node that is not yet started. */
  SimNode add(String name) {
    List<SimNode> others = List.copyOf(sim.allNodes());
    SimNode node = sim.stoppedNode(name);
    others.forEach(other -> links.put(List.of(other, node), sim.link(other, node).delay(ms(1))));
    return node;
  }

  Link link(SimNode one, SimNode other) {
    return links.getOrDefault(List.of(one, other), links.get(List.of(other, one)));
  }

  void everyLink(Consumer<Link> change) {
    links.values().forEach(change);
  }

  /** Cuts these off from all the others. */
  void split(SimNode... side) {
    List<SimNode> apart = List.of(side);
    links.forEach(
        (ends, link) -> {
          if (apart.contains(ends.get(0)) != apart.contains(ends.get(1))) {
            link.cut();
          }
        });
  }

  void heal() {
    everyLink(Link::heal);
  }

  LockUser hold(SimNode node, LockRequest request) {
    return granted(load.ask(node, request));
  }

  LockUser granted(LockUser user) {
    sim.await(
        "a grant of " + user.attempt(),
        () -> user.attempt().wasGranted() || user.hasEnded(),
        seconds(40));
    assertThat(user.attempt().wasGranted())
        .as("%s: %s", user.attempt(), user.attempt().problem())
        .isTrue();
    return user;
  }

  LockUser queue(SimNode node, LockRequest request) {
    LockUser user = load.ask(node, request);
    sim.await("a place in line", () -> user.attempt().queuedAt() != Nanos.NEVER, seconds(20));
    sim.runFor(ms(300));
    assertThat(user.attempt().wasGranted()).isFalse();
    return user;
  }

  LockProblem refusal(SimNode node, LockRequest request) {
    LockUser user = load.ask(node, request.withPatient(false));
    sim.await("a refusal", () -> user.hasEnded() || user.holds(), seconds(12));
    assertThat(user.attempt().outcome()).isEqualTo(Outcome.REFUSED);
    return user.attempt().problem();
  }

  /** Has a node take and release a lock this many times, each as soon as the last has ended. */
  void cycle(SimNode node, LockRequest request, Duration hold, int times) {
    if (times > 0) {
      load.ask(node, request).holdFor(hold).then(() -> cycle(node, request, hold, times - 1));
    }
  }

  <T> Result<T> operate(SimNode node, Request<T> request) {
    Result<T> result = new Result<>();
    node.run(engine -> request.make(engine.locks(), result, node.nowNanos()));
    sim.await("a reply", () -> result.value != null || result.problem != null, seconds(12));
    return result;
  }

  LockReport report(SimNode node) {
    Result<LockReport> result = operate(node, (locks, reply, now) -> locks.inspect("", reply, now));
    assertThat(result.problem).isNull();
    return result.value;
  }

  SimNode leader() {
    String name = report(z).leader();
    return sim.allNodes().stream()
        .filter(node -> node.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  List<SimNode> followers() {
    SimNode leader = leader();
    return List.of(a, b, c).stream().filter(node -> !node.equals(leader)).toList();
  }

  static void wipe(SimNode node) {
    node.crash();
    node.disk().wipe();
    node.start();
  }

  static List<Kind> problems(SimNode node) {
    return node.engine().locks().problems().stream().map(LockProblem::kind).toList();
  }
}
