package io.dunlin.sim.voters;

import static io.dunlin.sim.voters.Fleet.LEASE;
import static io.dunlin.sim.voters.Fleet.dock;
import static io.dunlin.sim.voters.Fleet.lane;
import static io.dunlin.sim.voters.Fleet.ms;
import static io.dunlin.sim.voters.Fleet.request;
import static io.dunlin.sim.voters.Fleet.run;
import static io.dunlin.sim.voters.Fleet.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.base.Nanos;
import io.dunlin.core.lock.Fence;
import io.dunlin.core.lock.ForcedRelease;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.LockReport;
import io.dunlin.core.lock.LockRequest;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Protocol;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.lock.Attempt;
import io.dunlin.sim.lock.LockUser;
import io.dunlin.sim.lock.LockWorkload;
import io.dunlin.sim.voters.Fleet.Result;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClaimsTest {
  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void aSemaphoreFillsItsSlotsAndRefusesOtherPermits(Protocol protocol) {
    run(
        f -> {
          LockRequest charger = request(LockSpec.semaphore("charger", 2)).withProtocol(protocol);
          LockUser first = f.hold(f.x, charger);
          LockUser second = f.hold(f.y, charger);
          LockUser third = f.queue(f.z, charger);
          LockProblem problem =
              f.refusal(f.a, request(LockSpec.semaphore("charger", 3)).withProtocol(protocol));
          assertThat(problem.kind()).isEqualTo(Kind.MISMATCHED_PERMITS);
          assertThat(problem.message()).contains("charger", "2", "3");
          assertThat(f.refusal(f.b, charger.withOnlyIfFree(true)).kind()).isEqualTo(Kind.BUSY);
          second.release();
          f.granted(third);
          assertThat(first.attempt().fences().get(0).slot()).isZero();
          assertThat(third.attempt().fences().get(0).slot()).isOne();
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void contendersTakeTurnsOnLossyLinks(Protocol protocol) {
    run(
        f -> {
          f.everyLink(link -> link.loss(0.1));
          List<SimNode> nodes = List.of(f.a, f.b, f.x);
          nodes.forEach(node -> f.cycle(node, dock().withProtocol(protocol), ms(1), 200));
          f.load.awaitServed(seconds(15));
          for (SimNode node : nodes) {
            assertThat(
                    f.load.history().subList(200, 400).stream()
                        .filter(it -> it.node().equals(node.name())))
                .hasSizeGreaterThan(40);
          }
        });
  }

  @Test
  void theTokenPassesWithoutTheVoters() {
    run(
        f -> {
          LockRequest request = dock().withProtocol(Protocol.TOKEN);
          f.hold(f.x, request).release();
          f.hold(f.y, request).release();
          long syncs = f.a.disk().syncs();
          f.cycle(f.x, request, Duration.ZERO, 200);
          f.cycle(f.y, request, Duration.ZERO, 200);
          f.load.awaitServed(seconds(1));
          assertThat(f.a.disk().syncs() - syncs).isLessThan(5);
          f.sim.runFor(seconds(4));
          assertThat(f.report(f.z).locks()).isEmpty();
        });
  }

  @Test
  void theTwoProtocolsShareOneLockAndNeitherStarves() {
    run(
        f -> {
          f.cycle(f.x, dock().withProtocol(Protocol.TOKEN), ms(20), 50);
          f.cycle(f.y, dock().withProtocol(Protocol.TOKEN).withLease(seconds(60)), ms(20), 50);
          f.cycle(f.z, dock(), ms(20), 50);
          f.load.awaitServed(seconds(30));
          assertThat(f.load.history().subList(0, 75).stream().map(Attempt::node))
              .contains("x", "y", "z");
          assertThat(f.load.history()).allMatch(it -> it.grantedAt() - it.askedAt() < Nanos.SECOND);
        });
  }

  @Test
  void severalLocksAreTakenAllOrNothingInAnyOrder() {
    run(
        f -> {
          LockSpec dock = LockSpec.mutex("dock");
          LockSpec lane = LockSpec.mutex("lane");
          LockUser holder = f.hold(f.z, request(lane));
          LockUser both = f.queue(f.x, request(dock, lane));
          LockReport.Entry entry = f.report(f.y).locks().get(0);
          assertThat(entry.name()).isEqualTo("dock");
          assertThat(entry.holders()).isEmpty();
          assertThat(entry.waiters()).extracting(LockReport.Party::node).containsExactly("x");
          holder.release();
          assertThat(f.granted(both).attempt().fences())
              .extracting(Fence::lock)
              .containsExactly("dock", "lane");
          both.release();
          f.cycle(f.x, request(dock, lane), ms(5), 20);
          f.cycle(f.y, request(lane, dock), ms(5), 20);
          f.load.awaitServed(seconds(10));
        });
  }

  @Test
  void theLargestRequestIsServed() {
    run(
        f -> {
          LockSpec[] locks = new LockSpec[LockRequest.MAX_LOCKS];
          for (int i = 0; i < locks.length; i++) {
            locks[i] = LockSpec.group(i + "n".repeat(250), "g".repeat(255));
          }
          f.everyLink(link -> link.loss(0.1));
          assertThat(f.hold(f.x, request(locks)).attempt().fences()).hasSize(locks.length);
          assertThat(f.report(f.y).locks()).hasSize(locks.length);
        });
  }

  @Test
  void aPinOutlivesSilenceUntilAnOperatorsRecordedRelease() {
    run(
        f -> {
          // Taken outside the history, whose checker knows nothing of operators.
          LockUser pinned = new LockWorkload(f.sim).ask(f.x, dock().withPinned(true));
          f.granted(pinned);
          f.split(f.x);
          LockUser waiter = f.queue(f.y, dock());
          f.leader().restart();
          f.sim.runFor(seconds(200));
          assertThat(pinned.holds()).isTrue();
          assertThat(waiter.attempt().wasGranted()).isFalse();

          Result<List<ForcedRelease>> forced =
              f.operate(
                  f.z,
                  (locks, reply, now) -> locks.forceRelease("dock", "x", "towed away", reply, now));
          ForcedRelease record =
              new ForcedRelease(pinned.attempt().fences().get(0), "x", "z", "towed away");
          assertThat(forced.value).containsExactly(record);
          f.granted(waiter);
          List.of(f.a, f.b, f.c).forEach(SimNode::restart);
          assertThat(f.report(f.z).releases()).containsExactly(record);
          f.heal();
          f.sim.await("news of the release", pinned::hasEnded, seconds(20));
          assertThat(pinned.attempt().problem().kind()).isEqualTo(Kind.FORCED);
        });
  }

  @Test
  void aWaiterThatDiesPinsNothing() {
    run(
        f -> {
          LockUser holder = f.hold(f.x, dock());
          f.queue(f.y, dock().withPinned(true));
          f.y.crash();
          holder.release();
          f.hold(f.z, dock());
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void aForcedReleaseStillWaitsOutALease(Protocol protocol) {
    run(
        f -> {
          LockUser holder = f.hold(f.x, dock().withProtocol(protocol));
          f.split(f.x);
          f.<List<ForcedRelease>>operate(
              f.z, (locks, reply, now) -> locks.forceRelease("dock", "", "stuck", reply, now));
          LockUser next = f.hold(f.y, dock().withProtocol(protocol));
          assertThat(holder.hasEnded()).isTrue();
          f.<List<ForcedRelease>>operate(
              f.z, (locks, reply, now) -> locks.forceRelease("dock", "y", "again", reply, now));
          f.sim.await("the loss", next::hasEnded, seconds(1));
          assertThat(next.attempt().problem().kind()).isEqualTo(Kind.FORCED);
        });
  }

  @Test
  void aWaiterKeepsItsPlaceThroughAnAnnouncedAbsence() {
    run(
        f -> {
          LockUser holder = f.hold(f.x, dock());
          LockUser absent = f.queue(f.y, dock().withPatient(false));
          LockUser second = f.queue(f.z, dock());
          LockUser third = f.queue(f.x, dock());
          Result<Integer> kept =
              f.operate(f.y, (locks, reply, now) -> locks.disconnect(seconds(600), reply, now));
          assertThat(kept.value).isOne();
          f.split(f.y);
          holder.release();
          f.sim.runFor(ms(200));
          assertThat(second.holds()).isTrue();
          f.leader().restart();
          f.sim.runFor(seconds(300));
          f.heal();
          f.y.run(engine -> engine.locks().reconnect(f.y.nowNanos()));
          f.sim.runFor(seconds(8));
          second.release();
          f.granted(absent);
          assertThat(third.attempt().wasGranted()).isFalse();
        });
  }

  @Test
  void waitersKeepTheirOrderThroughSilenceAndANewLeader() {
    run(
        f -> {
          LockUser holder = f.hold(f.x, dock());
          LockUser first = f.queue(f.y, dock());
          LockUser second = f.queue(f.z, dock());
          f.split(f.y);
          f.leader().crash();
          f.sim.runFor(LEASE.multipliedBy(3));
          f.heal();
          f.sim.runFor(seconds(8));
          holder.release();
          f.granted(first);
          assertThat(second.attempt().wasGranted()).isFalse();
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void aGrantThatWentStaleInAPauseIsNotHandedOver(Protocol protocol) {
    run(
        f -> {
          LockRequest request = dock().withProtocol(protocol);
          LockUser holder = f.hold(f.x, request);
          LockUser paused = f.queue(f.y, request);
          f.y.pause();
          holder.release();
          LockUser next = f.hold(f.z, request);
          f.y.resume();
          f.sim.runFor(seconds(3));
          assertThat(paused.attempt().wasGranted()).isFalse();
          next.release();
          f.granted(paused);
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void aCleanExitLeavesNoLeaseToWaitOut(Protocol protocol) {
    run(
        f -> {
          LockRequest request = dock().withProtocol(protocol);
          LockUser holder = f.hold(f.x, request);
          LockUser waiter = f.queue(f.y, request);
          f.x.run(engine -> engine.locks().windUp(f.x.nowNanos()));
          f.sim.await("the winding up", () -> f.x.engine().locks().isWoundUp(), ms(200));
          f.x.crash();
          f.sim.await("the next grant", waiter::holds, ms(200));
          assertThat(holder.attempt().problem().kind()).isEqualTo(Kind.CLOSED);
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN", "COORDINATOR"})
  void thousandsOfClaimsOnOneNodeAreAllServedOrAllToldInTime(Protocol protocol) {
    run(
        f -> {
          LockRequest request =
              request(LockSpec.semaphore("bay", 50)).withProtocol(protocol).withPatient(false);
          // Kept out of the history, whose checker is slow for so many at once.
          LockWorkload crowd = new LockWorkload(f.sim);
          for (int i = 0; i < 3000; i++) {
            crowd.ask(f.x, request).holdFor(ms(1));
          }
          assertThat(crowd.runUntilIdle(seconds(10))).isTrue();
          assertThat(crowd.history()).allMatch(Attempt::wasGranted);
          f.split(f.x);
          f.sim.runFor(LEASE);
          for (int i = 0; i < 3000; i++) {
            crowd.ask(f.x, request);
          }
          assertThat(crowd.runUntilIdle(seconds(11))).isTrue();
        });
  }

  @Test
  void theTokenRefusesWhatItCannotDo() {
    run(
        f ->
            assertThat(f.refusal(f.x, dock().withProtocol(Protocol.TOKEN).withPinned(true)).kind())
                .isEqualTo(Kind.UNSUPPORTED));
  }
}
