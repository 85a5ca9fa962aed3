package io.dunlin.sim.lock;

import io.dunlin.core.base.Nanos;
import io.dunlin.core.lock.Claim;
import io.dunlin.core.lock.LockListener;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockRequest;
import io.dunlin.sim.Incarnation;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.lock.Attempt.Outcome;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An application that makes one request, holds what it gets, and records what it is told. */
public final class LockUser {
  private final Simulation simulation;
  private final Incarnation life;
  private final Attempt attempt;
  private final Claim claim;
  private @Nullable Duration hold;
  private @Nullable LockProblem stall;
  private Runnable onGrant = () -> {};
  private Runnable next = () -> {};

  LockUser(Simulation simulation, SimNode node, LockRequest request) {
    this.simulation = simulation;
    this.life = node.incarnation();
    this.attempt = new Attempt(node.name(), request, simulation.nowNanos());
    this.claim = life.engine().locks().acquire(request, new Listener(), life.nowNanos());
    life.onExit(this::onExit);
    life.run(() -> {});
  }

  /** Releases this long after the grant. Otherwise it holds until {@link #release}. */
  public LockUser holdFor(Duration time) {
    hold = time;
    return this;
  }

  /** Stops waiting after this long. */
  public LockUser giveUpAfter(Duration time) {
    later(
        time,
        () -> {
          if (!attempt.wasGranted()) {
            release();
          }
        });
    return this;
  }

  /** Runs an action as the next event after the grant. */
  public LockUser whenGranted(Runnable action) {
    onGrant = action;
    return this;
  }

  /** Runs an action, as this user's process, once the attempt has ended other than by a crash. */
  public LockUser then(Runnable action) {
    next = action;
    return this;
  }

  /** Takes effect at once, or when a paused process resumes. */
  public void release() {
    life.run(
        () -> {
          if (attempt.outcome() == Outcome.OPEN) {
            noteLease();
            claim.release(life.nowNanos());
            end(Outcome.RELEASED, null);
          }
        });
  }

  public Attempt attempt() {
    return attempt;
  }

  public boolean holds() {
    return attempt.wasGranted() && simulation.nowNanos() < attempt.heldUntil();
  }

  public boolean hasEnded() {
    return attempt.outcome() != Outcome.OPEN;
  }

  /** Why a patient request was last told that it could not be served. */
  public @Nullable LockProblem stall() {
    return stall;
  }

  /** Whatever a pinned lock guards stays taken when its holder dies. */
  private void onExit() {
    if (!hasEnded()) {
      noteLease();
      boolean outlivesHolder = attempt.request().pinned() && attempt.wasGranted();
      attempt.ended(outlivesHolder ? Nanos.NEVER : simulation.nowNanos(), Outcome.DIED, null);
    }
  }

  private void noteLease() {
    if (claim.state() == Claim.State.HELD) {
      long until = claim.validUntilNanos();
      attempt.trusted(until == Nanos.NEVER ? until : life.whenClockReads(until));
    }
  }

  private void end(Outcome outcome, @Nullable LockProblem problem) {
    if (!hasEnded()) {
      attempt.ended(simulation.nowNanos(), outcome, problem);
      later(Duration.ZERO, () -> next.run());
    }
  }

  private void later(Duration delay, Runnable action) {
    simulation.after(delay, () -> life.run(action));
  }

  private final class Listener implements LockListener {
    @Override
    public void onGranted(Claim granted, long nowNanos) {
      if (hasEnded()) {
        return; // Its process is leaving.
      }
      attempt.granted(simulation.nowNanos(), granted.fences());
      noteLease();
      simulation.after(Duration.ZERO, onGrant);
      if (hold != null) {
        later(hold, LockUser.this::release);
      }
    }

    @Override
    public void onRenewed(Claim renewed, long nowNanos) {
      noteLease();
    }

    @Override
    public void onQueued(Claim queued, long nowNanos) {
      attempt.queued(simulation.nowNanos());
    }

    @Override
    public void onStalled(Claim stalled, LockProblem problem, long nowNanos) {
      stall = problem;
    }

    @Override
    public void onRefused(Claim refused, LockProblem problem, long nowNanos) {
      end(Outcome.REFUSED, problem);
    }

    @Override
    public void onLost(Claim lost, LockProblem problem, long nowNanos) {
      lost.release(nowNanos);
      end(Outcome.LOST, problem);
    }
  }
}
