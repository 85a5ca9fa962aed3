package io.dunlin.node;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dunlin.core.lock.Fence;
import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.LockReport;
import io.dunlin.core.lock.Protocol;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReadWriteLock;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The Java API, on one machine. */
class LocksTest extends TestMesh {
  static void until(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(PATIENCE).until(condition);
  }

  static void assertRefused(Kind kind, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(LockException.class, e -> assertThat(e.kind()).isEqualTo(kind));
  }

  private static void awaitWaiters(Locks locks, String name, int count) {
    until(() -> locks.inspect(name).locks().get(0).waiters().size() == count);
  }

  @ParameterizedTest
  @EnumSource(Protocol.class)
  void aMutexHasOneHolderAndRisingTokens(Protocol protocol) throws Exception {
    AtomicInteger inside = new AtomicInteger();
    List<Long> tokens = new CopyOnWriteArrayList<>();
    List<Future<?>> workers = new ArrayList<>();
    for (String name : List.of("a", "b", "c")) {
      Locks locks = start(options().name(name).roster("a", "b", "c")).locks();
      MeshLock dock = locks.mutex("dock").withProtocol(protocol);
      Callable<Object> turns =
          () -> {
            for (int turn = 0; turn < 10; turn++) {
              try (Lease lease = dock.acquire()) {
                assertThat(inside.incrementAndGet()).isOne();
                tokens.add(lease.token());
                Thread.sleep(1);
                inside.decrementAndGet();
              }
            }
            return name;
          };
      workers.add(inBackground(turns));
      workers.add(inBackground(turns));
    }
    for (Future<?> worker : workers) {
      worker.get();
    }
    assertThat(tokens).hasSize(60).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void aSemaphoreGivesEachHolderASlotAndRefusesOtherPermits() throws Exception {
    Locks locks = start().locks();
    MeshLock lane = locks.semaphore("lane", 2);
    Lease first = lane.acquire();
    assertThat(List.of(first.slot(), lane.acquire().slot())).containsExactlyInAnyOrder(0, 1);
    assertThat(lane.tryAcquire(Duration.ZERO)).isNull();
    assertThat(lane.tryAcquire(Duration.ofMillis(20))).isNull();
    assertRefused(Kind.MISMATCHED_PERMITS, "lane", locks.semaphore("lane", 3)::acquire);

    first.close();
    assertThat(first.isValid()).isFalse();
    assertThat(first.loss()).isEmpty();
    Lease third = lane.acquire();
    assertThat(third.slot()).isEqualTo(first.slot());
    assertThat(third.token()).isGreaterThan(first.token());
  }

  @Test
  void waitersAreVisibleAndThoseWhoGiveUpLeaveTheLine() throws Exception {
    Locks locks = start(options().name("a")).locks();
    MeshLock dock = locks.mutex("dock");
    Lease held = dock.acquire();
    CompletableFuture<Lease> cancelled = dock.acquireAsync();
    Future<Lease> interrupted = inBackground(dock::acquire);
    awaitWaiters(locks, "dock", 2);
    CompletableFuture<Lease> last = dock.acquireAsync();
    awaitWaiters(locks, "dock", 3);
    assertThat(locks.inspect().locks().get(0).holders())
        .extracting(LockReport.Party::node)
        .containsExactly("a");

    cancelled.cancel(false);
    interrupted.cancel(true);
    awaitWaiters(locks, "dock", 1);
    held.close();
    assertThat(last.get().isValid()).isTrue();
  }

  @Test
  void severalLocksComeTogetherOrNotAtAll() throws Exception {
    Locks locks = start().locks();
    Lease lane = locks.mutex("lane").acquire();
    MeshLock both = locks.mutex("dock").and(locks.mutex("lane"));
    assertThat(both.tryAcquire(Duration.ZERO)).isNull();
    locks.mutex("dock").acquire(Duration.ZERO).close();
    lane.close();
    assertThat(both.acquire().fences()).extracting(Fence::lock).containsExactly("dock", "lane");
    assertThatThrownBy(() -> both.and(locks.mutex("dock"))).isInstanceOf(UsageException.class);
  }

  @Test
  @SuppressWarnings("LockNotBeforeTry") // The node is stopped after each test.
  void theLockViewIsReentrantAndBelongsToItsThread() throws Exception {
    Locks locks = start().locks();
    ReadWriteLock map = locks.readWriteLock("map");
    LeaseLock again = locks.mutex("map").asLock();
    Thread.currentThread().interrupt();
    map.writeLock().lock();
    assertThat(Thread.interrupted()).isTrue();
    again.lock();
    assertThat(again.lease().token()).isPositive();
    assertThatThrownBy(map.readLock()::lock).hasMessageContaining("would wait for itself");
    again.unlock();
    assertThat(inBackground(() -> map.readLock().tryLock(20, MILLISECONDS)).get()).isFalse();
    inBackground(
            () ->
                assertThatThrownBy(again::unlock).isInstanceOf(IllegalMonitorStateException.class))
        .get();
    map.writeLock().unlock();

    map.readLock().lock();
    assertThat(locks.read("map").tryAcquire(Duration.ZERO)).isNotNull();
    assertThat(inBackground(() -> map.writeLock().tryLock()).get()).isFalse();
  }

  @Test
  void aForcedHolderIsToldAndOthersWaitUntilItLetsGo() throws Exception {
    Locks locks = start().locks();
    LeaseLock dock = locks.mutex("dock").withLease(Duration.ofMinutes(1)).asLock();
    dock.lock();
    CompletableFuture<LockReport> seen = new CompletableFuture<>();
    CompletableFuture<Lease> next = locks.mutex("dock").acquireAsync();
    // This would be refused under the node's lock.
    dock.lease().onLost(loss -> seen.complete(inspect(locks)));

    assertThat(locks.forceRelease("dock", "stuck")).hasSize(1);
    assertThat(seen.get(30, SECONDS).releases().get(0).reason()).isEqualTo("stuck");
    assertThat(locks.inspect("dock").locks().get(0).waiters()).hasSize(1);
    assertThat(next).isNotDone();
    assertRefused(Kind.FORCED, "operator", dock::unlock);
    assertThat(next.get(30, SECONDS).isValid()).isTrue();
  }

  private static LockReport inspect(Locks locks) {
    try {
      return locks.inspect();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void aLeaseEndsWhileTheMachineSleeps() throws Exception {
    Locks locks = start().locks();
    Lease asked = locks.mutex("dock").withLease(Duration.ofHours(1)).acquire();
    CompletableFuture<LockException> loss = new CompletableFuture<>();
    locks.mutex("lane").withLease(Duration.ofHours(1)).acquire().onLost(loss::complete);

    ((EngineLocks) locks).loop().countSleep(Duration.ofHours(1)::toNanos);

    assertThat(asked.isValid()).isFalse();
    assertThat(asked.loss().orElseThrow().kind()).isEqualTo(Kind.EXPIRED);
    assertThat(loss.get(30, SECONDS).kind()).isEqualTo(Kind.EXPIRED);
  }

  @Test
  void closingTellsHoldersAndWaitersAndKeepsOnlyAPinnedLock() throws Exception {
    Node robot = start(options().name("robot"));
    CompletableFuture<LockException> loss = new CompletableFuture<>();
    robot.locks().mutex("lane").acquire().onLost(loss::complete);
    robot.locks().mutex("dock").pinned().acquire();
    CompletableFuture<Lease> waiter = robot.locks().mutex("dock").acquireAsync();
    robot.close();
    assertThat(loss.get(30, SECONDS).kind()).isEqualTo(Kind.CLOSED);
    assertThatThrownBy(waiter::get).hasCauseInstanceOf(LockException.class);

    Locks operator = start(options().name("operator")).locks();
    assertThat(operator.mutex("lane").tryAcquire(Duration.ZERO)).isNotNull();
    assertThat(operator.mutex("dock").tryAcquire(Duration.ZERO)).isNull();
    assertThat(operator.forceRelease("dock", "robot", "towed away")).hasSize(1);
    assertThat(operator.mutex("dock").tryAcquire(Duration.ZERO)).isNotNull();
  }

  @Test
  void anExitingJvmDoesNotReleaseWhatItsThreadsMayStillUse() throws Exception {
    assertThat(spawn("lock", "dock").waitFor()).isZero();
    assertThat(start().locks().mutex("dock").tryAcquire(Duration.ZERO)).isNull();
  }

  @Test
  void votersReadTheSameFromEverySource() throws Exception {
    Path toml = Files.writeString(home.resolve("c.toml"), "voters = [\"c\", \"a\", \"b\"]\r\n");
    for (Options.Builder source :
        List.of(
            options().config(toml),
            options().url("dunlin://?voters=b,%20c,a"),
            options().environment(Map.of("DUNLIN_VOTERS", " a, b ,c")))) {
      assertThat(source.build().locks())
          .isEqualTo(options().voters("a", "b", "c").build().locks())
          .isNotEqualTo(options().build().locks());
    }
  }

  @Test
  void aHolderOutlivesTheVoterAndTakesItsSeat() throws Exception {
    Node voter = start();
    long first = voter.locks().mutex("first").acquire().token();
    // Another data-dir must not mean another table.
    Locks locks = start(options().dataDir(home.resolve("elsewhere"))).locks();
    Lease held = locks.mutex("dock").acquire();
    voter.abort();

    Locks third = start().locks();
    assertThat(third.mutex("dock").tryAcquire(Duration.ZERO)).isNull();
    assertThat(held.isValid()).isTrue();
    held.close();
    assertThat(third.mutex("dock").acquire().token()).isGreaterThan(held.token());
    assertThat(held.token()).isGreaterThan(first);
  }

  @Test
  void briefVotersTogetherOutwaitADeadHolder() throws Exception {
    Duration lease = Duration.ofSeconds(2);
    Node dead = start();
    long askedNanos = System.nanoTime();
    dead.locks().mutex("dock").withLease(lease).acquire();
    dead.abort();

    until(
        () -> {
          try (Node brief = start()) {
            return brief.locks().mutex("dock").tryAcquire(Duration.ZERO) != null;
          }
        });
    assertThat(Duration.ofNanos(System.nanoTime() - askedNanos)).isGreaterThan(lease);
  }

  @Test
  void aNodeThatUsesNoLocksMakesNoStoreForThem() {
    start().locks().mutex("dock");
    assertThat(home.resolve("dunlin/locks")).doesNotExist();
  }

  @Test
  void oneMeshNeverHasTwoTables() {
    Locks onANetwork = start(options().listen("127.0.0.1:0").local(true)).locks();
    assertRefused(Kind.NOT_CONFIGURED, "voters", onANetwork.mutex("dock")::acquire);
    assertRefused(Kind.CONFLICTING_VOTERS, "--voters", start().locks().mutex("dock")::acquire);
  }

  @Test
  void aCallerThatPollsLearnsThatThereIsNoQuorum() {
    Options.Builder options = options().voters("a", "b", "c").quorumTimeout(Duration.ofSeconds(1));
    MeshLock dock = start(options).locks().mutex("dock");
    assertRefused(
        Kind.NO_QUORUM,
        "a,b,c",
        () -> {
          for (int tries = 0; tries < 11; tries++) {
            assertThat(dock.tryAcquire(Duration.ofMillis(100))).isNull();
          }
        });
  }
}
