package io.dunlin.sim.voters;

import static io.dunlin.sim.voters.Fleet.LEASE;
import static io.dunlin.sim.voters.Fleet.dock;
import static io.dunlin.sim.voters.Fleet.ms;
import static io.dunlin.sim.voters.Fleet.run;
import static io.dunlin.sim.voters.Fleet.runUnstarted;
import static io.dunlin.sim.voters.Fleet.seconds;
import static io.dunlin.sim.voters.Fleet.token;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.sim.SimNode;
import io.dunlin.sim.lock.Attempt.Outcome;
import io.dunlin.sim.lock.LockUser;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The executions in which the coordinator paper's mutex fails as printed. */
class CoordinatorTracesTest {
  @Test
  void aRestartedCoordinatorRemembersItsGrant() {
    run(
        f -> {
          LockUser holder = f.hold(f.x, dock());
          List.of(f.a, f.b, f.c).forEach(SimNode::powerCut);
          List.of(f.a, f.b, f.c).forEach(SimNode::start);
          assertExcludes(f, holder);
        });
  }

  @Test
  void aStandbyKnowsOfTheGrant() {
    run(
        f -> {
          SimNode leader = f.leader();
          LockUser holder = f.hold(f.x, dock());
          leader.crash();
          assertExcludes(f, holder);
        });
  }

  @Test
  void aHolderThatDisconnectsStopsBeforeTheNextStarts() {
    runUnstarted(
        f -> {
          List.of(f.a, f.b, f.c).forEach(voter -> voter.settings().drift(0.01));
          f.x.settings().drift(-0.01);
          f.sim.allNodes().forEach(SimNode::start);
          LockUser holder = f.hold(f.x, dock());
          LockUser waiter = f.queue(f.y, dock());
          f.split(f.x);
          f.granted(waiter);
          assertThat(holder.attempt().outcome()).isEqualTo(Outcome.LOST);
          assertThat(holder.attempt().heldUntil()).isLessThan(waiter.attempt().grantedAt());
          assertThat(token(waiter)).isGreaterThan(token(holder));
        });
  }

  @Test
  void aGrantLostInHandOffIsFetchedThroughTheNextStation() {
    run(
        f -> {
          f.split(f.y);
          f.link(f.y, f.x).heal();
          LockUser holder = f.hold(f.a, dock());
          LockUser mobile = f.queue(f.y, dock());
          LockUser later = f.queue(f.b, dock());
          f.link(f.y, f.x).cut();
          holder.release();
          f.sim.runFor(ms(500));
          f.link(f.y, f.z).heal();
          f.granted(mobile);
          assertThat(later.attempt().wasGranted()).isFalse();
        });
  }

  @Test
  void orderIsThatOfCommitAndNoStationIsWaitedFor() {
    run(
        f -> {
          LockUser holder = f.hold(f.a, dock());
          f.z.crash();
          List.of(f.a, f.b, f.c, f.y).forEach(other -> f.link(f.x, other).delay(ms(200)));
          LockUser askedFirst = f.load.ask(f.x, dock());
          f.sim.runFor(ms(10));
          LockUser arrivedFirst = f.queue(f.y, dock());
          f.sim.runFor(seconds(1));
          holder.release();
          f.granted(arrivedFirst).release();
          f.granted(askedFirst);
          assertThat(arrivedFirst.attempt().queuedAt()).isLessThan(askedFirst.attempt().queuedAt());
        });
  }

  private static void assertExcludes(Fleet f, LockUser holder) {
    LockUser waiter = f.queue(f.y, dock());
    f.sim.runFor(LEASE.multipliedBy(2));
    assertThat(holder.holds()).isTrue();
    holder.release();
    f.granted(waiter);
    assertThat(token(waiter)).isGreaterThan(token(holder));
  }
}
