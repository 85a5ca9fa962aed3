package io.dunlin.sim.voters;

import static io.dunlin.sim.voters.Fleet.LEASE;
import static io.dunlin.sim.voters.Fleet.lane;
import static io.dunlin.sim.voters.Fleet.ms;
import static io.dunlin.sim.voters.Fleet.run;
import static io.dunlin.sim.voters.Fleet.seconds;
import static io.dunlin.sim.voters.Fleet.token;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.base.Nanos;
import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.Protocol;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.lock.LockUser;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The executions in which the group exclusion paper's token fails as printed. */
class GroupExclusionTracesTest {
  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void aSuspectedHolderIsNotReplacedUntilItsLeaseHasEnded(Protocol protocol) {
    run(
        f -> {
          LockUser holder = f.hold(f.x, lane("X", protocol));
          LockUser waiter = f.queue(f.y, lane("Y", protocol));
          f.split(f.x);
          f.granted(waiter);
          assertThat(holder.attempt().problem().kind()).isEqualTo(Kind.EXPIRED);
          assertThat(holder.attempt().heldUntil()).isLessThan(waiter.attempt().grantedAt());
          assertThat(token(waiter)).isGreaterThan(token(holder));
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void aMinorityRegeneratesNothing(Protocol protocol) {
    run(
        f -> {
          LockUser holder = f.hold(f.x, lane("X", protocol));
          LockUser waiter = f.queue(f.y, lane("Y", protocol));
          f.split(f.y, f.followers().get(0));
          f.sim.runFor(LEASE.multipliedBy(4));
          assertThat(holder.holds()).isTrue();
          assertThat(waiter.stall().kind()).isEqualTo(Kind.NO_QUORUM);
          f.heal();
          holder.release();
          f.granted(waiter);
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void aSubTokenOutlivesTheCrashOfItsIssuer(Protocol protocol) {
    run(
        f -> {
          LockUser issuer = f.hold(f.x, lane("X", protocol));
          LockUser sharer = f.hold(f.z, lane("X", protocol));
          assertThat(token(sharer)).isEqualTo(token(issuer));
          f.x.crash();
          LockUser other = f.load.ask(f.y, lane("Y", protocol));
          f.sim.runFor(LEASE.multipliedBy(3));
          assertThat(sharer.holds()).isTrue();
          assertThat(other.attempt().wasGranted()).isFalse();
          sharer.release();
          f.granted(other);
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void votersThatHearRequestsInOppositeOrdersMakeOneToken(Protocol protocol) {
    run(
        f -> {
          f.leader().restart(); // So that the requests go to every voter.
          f.link(f.x, f.b).delay(ms(30));
          f.link(f.y, f.a).delay(ms(30));
          f.load.ask(f.x, lane("X", protocol)).holdFor(seconds(3));
          f.load.ask(f.y, lane("Y", protocol)).holdFor(seconds(3));
          f.load.awaitServed(seconds(30));
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void aGroupDrainsThoughAReleaseIsLostAndAHolderDies(Protocol protocol) {
    run(
        f -> {
          LockUser unheard = f.hold(f.x, lane("X", protocol));
          f.hold(f.z, lane("X", protocol));
          LockUser waiter = f.queue(f.y, lane("Y", protocol));
          f.split(f.x);
          unheard.release();
          f.z.crash();
          f.granted(waiter);
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void aRepeatedReleaseDoesNotCountAnotherHolderOut(Protocol protocol) {
    run(
        f -> {
          LockUser staying = f.hold(f.z, lane("X", protocol));
          LockUser leaving = f.hold(f.x, lane("X", protocol));
          LockUser waiter = f.queue(f.y, lane("Y", protocol));
          slowAnswersTo(f, f.x);
          leaving.release();
          f.sim.runFor(LEASE.multipliedBy(2));
          assertThat(staying.holds()).isTrue();
          assertThat(waiter.attempt().wasGranted()).isFalse();
          staying.release();
          f.granted(waiter);
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void aLateCopyOfAServedRequestWinsNothing(Protocol protocol) {
    run(
        f -> {
          f.everyLink(link -> link.reorder(0.3, ms(400)));
          f.cycle(f.x, lane("X", protocol), ms(1), 30);
          f.cycle(f.y, lane("Y", protocol), ms(1), 30);
          f.load.awaitServed(seconds(120));
          f.everyLink(link -> link.reorder(0, Duration.ZERO));
          f.sim.runFor(ms(1500));
          LockUser next = f.load.ask(f.z, lane("Z", protocol).withOnlyIfFree(true));
          f.granted(next);
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void aReleaseFindsTheTokenAfterItHasMoved(Protocol protocol) {
    run(
        f -> {
          LockUser first = f.hold(f.x, lane("X", protocol));
          LockUser second = f.hold(f.y, lane("X", protocol));
          LockUser third = f.hold(f.z, lane("X", protocol));
          LockUser waiter = f.queue(f.a, lane("Y", protocol));
          long releasedAt = f.sim.nowNanos();
          List.of(first, second, third).forEach(LockUser::release);
          f.granted(waiter);
          assertThat(waiter.attempt().grantedAt() - releasedAt).isLessThan(100 * Nanos.MILLI);
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void newcomersDoNotKeepAWaitingGroupOut(Protocol protocol) {
    run(
        f -> {
          LockUser holder = f.hold(f.x, lane("X", protocol));
          LockUser waiter = f.queue(f.y, lane("Y", protocol));
          LockUser newcomer = f.queue(f.z, lane("X", protocol));
          holder.release();
          f.granted(waiter).release();
          f.granted(newcomer);
          assertThat(token(newcomer)).isGreaterThan(token(waiter));
        });
  }

  /** Makes a node repeat what it says, since the answers are late. */
  private static void slowAnswersTo(Fleet f, SimNode node) {
    f.sim.allNodes().stream()
        .filter(peer -> !peer.equals(node))
        .forEach(peer -> f.link(peer, node).to(node).delay(ms(300)));
  }
}
