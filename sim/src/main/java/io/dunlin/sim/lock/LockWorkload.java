package io.dunlin.sim.lock;

import io.dunlin.core.lock.LockRequest;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The users of locks in one simulation, and their history.
 *
 * <pre>{@code
 * LockWorkload load = new LockWorkload(sim);
 * load.ask(node, LockRequest.of(LockSpec.mutex("dock"))).holdFor(Duration.ofSeconds(2));
 * load.awaitServed(Duration.ofSeconds(30));
 * }</pre>
 */
public final class LockWorkload {
  private static final Duration CHECK_GAP = Duration.ofMillis(50);

  private final Simulation simulation;
  private final List<Attempt> history = new ArrayList<>();
  private final List<LockUser> open = new ArrayList<>();

  public LockWorkload(Simulation simulation) {
    this.simulation = simulation;
  }

  public LockUser ask(SimNode node, LockRequest request) {
    if (!node.isUp() || node.incarnation().isPaused()) {
      throw new IllegalStateException(node + " is not running; start or resume it first");
    }
    LockUser user = new LockUser(simulation, node, request);
    history.add(user.attempt());
    open.removeIf(LockUser::hasEnded);
    open.add(user);
    return user;
  }

  /** Every attempt so far, in the order of their asking. */
  public List<Attempt> history() {
    return Collections.unmodifiableList(history);
  }

  /** Runs until every attempt has ended, or for {@code limit}, and returns whether they have. */
  public boolean runUntilIdle(Duration limit) {
    Duration deadline = simulation.now().plus(limit);
    do {
      simulation.runFor(CHECK_GAP);
      open.removeIf(LockUser::hasEnded);
    } while (!open.isEmpty() && simulation.now().compareTo(deadline) < 0);
    return open.isEmpty();
  }

  /** Runs until idle. Fails if that was unsafe, if anyone still waits, or if any attempt failed. */
  public void awaitServed(Duration limit) {
    runUntilIdle(limit);
    require(checker().safety().progress(0));
  }

  public LockChecker checker() {
    return new LockChecker(history());
  }

  /** Fails the run if these checks have found anything. */
  public void require(LockChecker checks) {
    List<Violation> violations = checks.violations();
    if (!violations.isEmpty()) {
      throw simulation.failure(violations.size() + " violations, the first " + violations.get(0));
    }
  }
}
