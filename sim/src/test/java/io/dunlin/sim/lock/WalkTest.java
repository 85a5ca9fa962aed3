package io.dunlin.sim.lock;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.base.Counter;
import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.LockRequest;
import io.dunlin.core.lock.LockSettings;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Protocol;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.wired.Link;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The walk protocol as its users meet it, on whole engines. */
class WalkTest {
  private static final LockRequest DOCK = walk(LockSpec.mutex("dock"));

  private final Simulation sim = new Simulation(1);
  private final LockWorkload load = new LockWorkload(sim);

  @Test
  void aFullRosterSharesAMutexOverTheSmallestDatagrams() {
    List<SimNode> nodes = members(128);
    for (int i = 1; i < nodes.size(); i++) {
      sim.link(nodes.get((i - 1) / 3), nodes.get(i), 512);
    }
    for (int i = 0; i < nodes.size(); i += 25) {
      load.ask(nodes.get(i), DOCK).holdFor(ofMillis(200));
    }
    load.awaitServed(ofSeconds(60));
  }

  @Test
  void nodesOutsideTheRosterPassWalkersOn() {
    List<SimNode> ends = members(2);
    sim.defaults().locks(LockSettings.NONE);
    sim.chain(List.of(ends.get(0), sim.node("r1"), sim.node("r2"), sim.node("r3"), ends.get(1)));
    ends.forEach(node -> load.ask(node, DOCK).holdFor(ofSeconds(1)));
    load.awaitServed(ofSeconds(10));
  }

  @Test
  void aRosterOfOneNeedsNoNetworkAndItsTokensRiseOverAPowerCut() {
    SimNode alone = members(1).get(0);
    for (int life = 0; life < 3; life++) {
      load.ask(alone, DOCK).holdFor(ofMillis(1));
      load.ask(alone, DOCK).holdFor(ofMillis(1));
      load.awaitServed(ofSeconds(1));
      alone.powerCut();
      alone.start();
    }
  }

  @Test
  void aSilentNodeTakesAPermit() {
    List<SimNode> nodes = onLan(4);
    LockRequest pair = walk(LockSpec.semaphore("charger", 2));
    nodes.get(3).crash();
    LockUser first = holding(nodes.get(0), pair);
    LockUser second = load.ask(nodes.get(1), pair);
    sim.runFor(ofSeconds(30));
    assertThat(second.holds() || second.hasEnded()).isFalse();
    nodes.get(3).start();
    sim.await("a second holder", second::holds, ofSeconds(5));
    assertThat(first.holds()).isTrue();
  }

  @Test
  void tooManySilentNodesAreNamed() {
    List<SimNode> nodes = onLan(4);
    nodes.get(2).crash();
    nodes.get(3).crash();
    LockUser patient = load.ask(nodes.get(1), DOCK.withPatient(true)).holdFor(ofMillis(1));
    assertRefused(nodes.get(0), DOCK, Kind.NO_QUORUM, "no answer from n2, n3,");
    sim.await("a warning", () -> patient.stall() != null, ofSeconds(1));
    nodes.get(2).start();
    nodes.get(3).start();
    sim.await("the patient request", patient::holds, ofSeconds(10));
  }

  @Test
  void aGroupHoldsTogetherAndAWaitingWriterStopsNewReaders() {
    List<SimNode> nodes = onLan(3);
    LockRequest read = walk(LockSpec.group("dock", "read"));
    List<LockUser> readers =
        List.of(
            holding(nodes.get(0), read), holding(nodes.get(0), read), holding(nodes.get(1), read));
    LockUser writer = load.ask(nodes.get(2), DOCK).holdFor(ofMillis(10));
    sim.runFor(ofSeconds(1));
    LockUser late = load.ask(nodes.get(0), read).holdFor(ofMillis(10));
    sim.runFor(ofSeconds(1));
    readers.forEach(LockUser::release);
    load.awaitServed(ofSeconds(5));
    assertThat(late.attempt().askedAt()).isGreaterThan(writer.attempt().queuedAt());
    assertThat(late.attempt().grantedAt()).isGreaterThan(writer.attempt().grantedAt());
  }

  @Test
  void aRequestThatWillNotWaitIsToldAtOnce() {
    List<SimNode> nodes = onLan(3);
    LockRequest ifFree = DOCK.withOnlyIfFree(true);
    holding(nodes.get(0), ifFree);
    long start = sim.nowNanos();
    assertRefused(nodes.get(0), ifFree, Kind.BUSY, "'dock'");
    assertRefused(nodes.get(1), ifFree, Kind.BUSY, "'dock'");
    assertThat(sim.nowNanos() - start).isLessThan(ofMillis(200).toNanos());
  }

  @Test
  void aLongWaitDoesNotFillTheLinks() {
    List<SimNode> nodes = onLan(3);
    holding(nodes.get(0), DOCK);
    LockUser waiter = load.ask(nodes.get(1), DOCK);
    sim.runFor(ofSeconds(5));
    long before = sim.count(Counter.DATAGRAMS_SENT);
    sim.runFor(ofSeconds(60));
    assertThat(waiter.hasEnded()).isFalse();
    assertThat(sim.count(Counter.DATAGRAMS_SENT) - before).isLessThan(60 * 30);
  }

  @Test
  void aWalkerWhoseOriginHasGoneStops() {
    List<SimNode> nodes = onLan(3);
    holding(nodes.get(0), DOCK);
    load.ask(nodes.get(1), DOCK);
    sim.runFor(ofMillis(1));
    nodes.get(1).crash();
    sim.await("its end", () -> sim.count(Counter.DROP_NO_ROUTE) > 0, ofSeconds(10));
  }

  @Test
  void otherPermitsAreRefusedEvenIfTheWalkNeedNotPassTheHolder() {
    List<SimNode> nodes = members(6);
    sim.chain(nodes);
    LockUser holder = holding(nodes.get(0), DOCK);
    LockRequest wide = walk(LockSpec.semaphore("dock", 5));
    assertRefused(nodes.get(4), wide, Kind.MISMATCHED_PERMITS, "'n0' holds", "permits 1, not 5");
    assertRefused(nodes.get(0), wide, Kind.MISMATCHED_PERMITS, "'n0' holds");

    holder.release();
    holding(nodes.get(4), wide);
    holding(nodes.get(5), wide);
    assertRefused(nodes.get(1), DOCK, Kind.MISMATCHED_PERMITS, "permits 5, not 1");
  }

  @Test
  void anotherRosterIsRefusedOnBothSides() {
    List<SimNode> nodes = members(3);
    nodes.get(2).settings().locks(LockSettings.NONE.withRoster(List.of("n1", "n2")));
    nodes.get(2).restart();
    sim.lan(nodes);
    assertRefused(nodes.get(0), DOCK, Kind.CONFLICTING_VOTERS, "'n2' has another roster");
    assertRefused(nodes.get(2), DOCK, Kind.CONFLICTING_VOTERS, "has another roster");
  }

  @Test
  void aNamesakeOnTheWayIsReported() {
    List<SimNode> nodes = members(2);
    SimNode twin = sim.node("n0");
    sim.chain(List.of(twin, nodes.get(0), nodes.get(1)));
    assertRefused(twin, DOCK, Kind.CONFLICTING_VOTERS, "also named 'n0'");
  }

  @Test
  void aFailingDiskIsReportedAndGrantsNothingUntilItIsMended() {
    SimNode alone = members(1).get(0);
    sim.runFor(ofSeconds(1));
    alone.disk().failureRate(1);
    assertRefused(alone, DOCK, Kind.FULL, "cannot save its clock");
    alone.disk().failureRate(0);
    holding(alone, DOCK);
  }

  @Test
  void whatItCannotGiveIsRefused() {
    assertRefused(sim.node("bare"), DOCK, Kind.NOT_CONFIGURED, "has none");
    assertRefused(members(1).get(0), DOCK.withPinned(true), Kind.UNSUPPORTED, "cannot pin");
    assertRefused(sim.node("guest"), DOCK, Kind.NOT_CONFIGURED, "'guest', which is not among [n0]");
    sim.defaults().locks(LockSettings.NONE.withRoster(names(129)));
    assertRefused(sim.node("n5"), DOCK, Kind.NOT_CONFIGURED, "the limit is 128");
  }

  @Test
  void aWalkTurnsAsideWhenItsLinkBreaks() {
    List<SimNode> nodes = members(12);
    Link lan = sim.lan(nodes).delay(ofMillis(50));
    holding(nodes.get(0), DOCK).release();
    for (int i = 1; i < nodes.size() - 1; i += 2) {
      for (int j = 2; j < nodes.size(); j += 2) {
        lan.between(nodes.get(i), nodes.get(j)).cut();
      }
    }
    load.ask(nodes.get(0), DOCK).holdFor(ofMillis(1));
    load.awaitServed(ofSeconds(8));
  }

  private LockUser holding(SimNode node, LockRequest request) {
    LockUser user = load.ask(node, request);
    sim.await(node + " to hold", user::holds, ofSeconds(10));
    return user;
  }

  private void assertRefused(SimNode node, LockRequest request, Kind kind, String... words) {
    LockUser user = load.ask(node, request);
    sim.await("a refusal", user::hasEnded, ofSeconds(15));
    assertThat(user.attempt().outcome()).isEqualTo(Attempt.Outcome.REFUSED);
    assertThat(user.attempt().problem().kind()).isEqualTo(kind);
    assertThat(user.attempt().problem().message()).contains(words);
  }

  private List<SimNode> onLan(int count) {
    List<SimNode> nodes = members(count);
    sim.lan(nodes);
    sim.runFor(ofSeconds(2));
    return nodes;
  }

  private List<SimNode> members(int count) {
    sim.defaults().locks(LockSettings.NONE.withRoster(names(count)));
    return names(count).stream().map(sim::node).toList();
  }

  private static List<String> names(int count) {
    return IntStream.range(0, count).mapToObj(index -> "n" + index).toList();
  }

  private static LockRequest walk(LockSpec lock) {
    return LockRequest.of(lock).withProtocol(Protocol.WALK);
  }
}
