package io.dunlin.sim.lock;

import static io.dunlin.sim.lock.Violation.Promise.EXCLUSION;
import static io.dunlin.sim.lock.Violation.Promise.FAIRNESS;
import static io.dunlin.sim.lock.Violation.Promise.FENCING;
import static io.dunlin.sim.lock.Violation.Promise.PROGRESS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.lock.Fence;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockRequest;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Protocol;
import io.dunlin.sim.lock.Attempt.Outcome;
import io.dunlin.sim.lock.Violation.Promise;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each check beside a history that just passes it, and one that just fails it. */
class LockCheckerTest {
  private static final LockSpec MUTEX = LockSpec.mutex("dock");
  private static final LockSpec PAIR = LockSpec.semaphore("dock", 2);
  private static final LockSpec NORTH = LockSpec.group("dock", "north");
  private static final LockSpec SOUTH = LockSpec.group("dock", "south");
  private static final long CALM = 100;
  private static final Duration SLACK = Duration.ofNanos(10);

  @Test
  void aMutexHasOneHolder() {
    assertThat(safety(hold(MUTEX, 0, 10, 1), hold(MUTEX, 10, 20, 2))).isEmpty();
    assertThat(safety(hold(MUTEX, 0, 11, 1), hold(MUTEX, 10, 20, 2))).contains(EXCLUSION);
  }

  @Test
  void aSemaphoreHasNoMoreHoldersThanPermits() {
    Attempt first = hold(PAIR, 0, 10, 0, 1);
    Attempt second = hold(PAIR, 1, 30, 1, 1);
    assertThat(safety(first, second, hold(PAIR, 10, 20, 0, 2))).isEmpty();
    assertThat(safety(first, second, hold(PAIR, 9, 20, 0, 2))).contains(EXCLUSION);
  }

  @Test
  void holdersAgreeOnThePermits() {
    assertThat(safety(hold(MUTEX, 0, 10, 1), hold(PAIR, 5, 20, 1, 2))).containsExactly(EXCLUSION);
  }

  @Test
  void onlyOneGroupHolds() {
    Attempt first = hold(NORTH, 0, 30, 1);
    assertThat(safety(first, hold(NORTH, 1, 5, 1), hold(NORTH, 2, 9, 1))).isEmpty();
    assertThat(safety(first, hold(NORTH, 1, 5, 1), hold(SOUTH, 20, 40, 2))).contains(EXCLUSION);
    assertThat(safety(first, hold(MUTEX, 20, 40, 2))).contains(EXCLUSION);
  }

  @Test
  void eachLockOfARequestCounts() {
    Attempt both =
        new Attempt("a", LockRequest.of(LockSpec.mutex("lane"), MUTEX), 0)
            .granted(0, List.of(new Fence("lane", 0, 9), new Fence("dock", 0, 1)))
            .ended(10, Outcome.RELEASED, null);
    assertThat(safety(both, hold(MUTEX, 10, 20, 2))).isEmpty();
    assertThat(safety(both, hold(MUTEX, 9, 20, 2))).contains(EXCLUSION);
  }

  @Test
  void aHoldLastsAsLongAsItsHolderTrustsTheLease() {
    assertThat(safety(hold(MUTEX, 0, 50, 1).trusted(10), hold(MUTEX, 10, 20, 2))).isEmpty();
    assertThat(safety(hold(MUTEX, 0, 50, 1).trusted(11), hold(MUTEX, 10, 20, 2)))
        .contains(EXCLUSION);
  }

  @Test
  void aGrantNeverComesWithALeaseThatIsOver() {
    assertThat(safety(hold(MUTEX, 10, 20, 1).trusted(9))).containsExactly(EXCLUSION);
  }

  @Test
  void tokensRiseInEachSlot() {
    Attempt first = hold(PAIR, 0, 10, 0, 7);
    assertThat(safety(first, hold(PAIR, 20, 30, 1, 3))).isEmpty();
    assertThat(safety(first, hold(PAIR, 20, 30, 0, 3))).containsExactly(FENCING);
    assertThat(safety(first, hold(PAIR, 20, 30, 0, 7))).containsExactly(FENCING);
  }

  @Test
  void aSlotIsInRangeAndHasOneHolder() {
    assertThat(safety(hold(PAIR, 0, 10, 2, 1))).containsExactly(FENCING);
    assertThat(safety(hold(PAIR, 0, 10, 0, 1), hold(PAIR, 5, 20, 0, 2))).containsExactly(FENCING);
  }

  @Test
  void aTurnOfAGroupSharesOneTokenAndTheNextHasAHigherOne() {
    Attempt first = hold(NORTH, 0, 10, 5);
    assertThat(safety(first, hold(NORTH, 20, 30, 5), hold(NORTH, 30, 40, 6))).isEmpty();
    assertThat(safety(first, hold(NORTH, 5, 30, 6))).containsExactly(FENCING);
    assertThat(safety(first, hold(SOUTH, 20, 30, 5))).containsExactly(FENCING);
    assertThat(safety(first, hold(SOUTH, 20, 30, 6), hold(NORTH, 30, 40, 5)))
        .containsExactly(FENCING);
  }

  @Test
  void onlyTheWalkMayGoWithoutATokenAndNotForAMutex() {
    assertThat(safety(unfencedWalk(PAIR))).isEmpty();
    assertThat(safety(unfencedWalk(MUTEX))).containsExactly(FENCING);
    assertThat(safety(hold(PAIR, 0, 10, 0, 0))).containsExactly(FENCING);
  }

  @Test
  void nobodyPassesAWaiterThatHasItsPlace() {
    assertThat(fairness(waits(MUTEX, 100, 200), waits(MUTEX, 110, 150))).isEmpty();
    assertThat(fairness(waits(MUTEX, 100, 200), waits(MUTEX, 111, 201))).isEmpty();
    assertThat(fairness(waits(MUTEX, 100, 200), waits(MUTEX, 111, 150))).containsExactly(FAIRNESS);
    assertThat(fairness(waits(MUTEX, 100, 200).queued(102), waits(MUTEX, 103, 150)))
        .containsExactly(FAIRNESS);
  }

  @Test
  void aWaiterMayBePassedWhileFaultsLast() {
    assertThat(fairness(waits(MUTEX, 0, 200).queued(1), waits(MUTEX, 99, 150))).isEmpty();
  }

  @Test
  void aWaitingGroupStopsNewcomers() {
    assertThat(fairness(waits(NORTH, 100, 200), waits(NORTH, 120, 121))).isEmpty();
    assertThat(fairness(waits(SOUTH, 100, 200), waits(NORTH, 120, 121))).containsExactly(FAIRNESS);
  }

  @Test
  void twoPermitsMayArriveOutOfOrderOnlyWithinTheSlack() {
    assertThat(fairness(waits(PAIR, 100, 200), waits(PAIR, 120, 190))).isEmpty();
    assertThat(fairness(waits(PAIR, 100, 200), waits(PAIR, 120, 189))).containsExactly(FAIRNESS);
  }

  @Test
  void everyRequestIsServedOnceFaultsStop() {
    LockProblem noQuorum = new LockProblem(LockProblem.Kind.NO_QUORUM, "cut off");
    assertThat(progress(asks(MUTEX, 99).ended(150, Outcome.REFUSED, noQuorum))).isEmpty();
    assertThat(progress(asks(MUTEX, 100).ended(150, Outcome.REFUSED, noQuorum)))
        .containsExactly(PROGRESS);
    assertThat(progress(asks(MUTEX, 0).ended(50, Outcome.DIED, null))).isEmpty();
    assertThat(progress(asks(MUTEX, 0))).containsExactly(PROGRESS);
  }

  private static Attempt asks(LockSpec lock, long at) {
    return new Attempt("a", LockRequest.of(lock), at);
  }

  private static Attempt waits(LockSpec lock, long from, long until) {
    return asks(lock, from).granted(until, List.of());
  }

  private static Attempt hold(LockSpec lock, long from, long until, long token) {
    return hold(lock, from, until, 0, token);
  }

  private static Attempt hold(LockSpec lock, long from, long until, int slot, long token) {
    return asks(lock, from)
        .granted(from, List.of(new Fence(lock.name(), slot, token)))
        .ended(until, Outcome.RELEASED, null);
  }

  private static Attempt unfencedWalk(LockSpec lock) {
    return new Attempt("a", LockRequest.of(lock).withProtocol(Protocol.WALK), 0)
        .granted(0, List.of(new Fence(lock.name(), 0, 0)));
  }

  private static List<Promise> safety(Attempt... history) {
    return broken(new LockChecker(List.of(history)).safety());
  }

  private static List<Promise> fairness(Attempt... history) {
    return broken(new LockChecker(List.of(history)).fairness(CALM, SLACK));
  }

  private static List<Promise> progress(Attempt... history) {
    return broken(new LockChecker(List.of(history)).progress(CALM));
  }

  private static List<Promise> broken(LockChecker checks) {
    return checks.violations().stream().map(Violation::promise).toList();
  }
}
