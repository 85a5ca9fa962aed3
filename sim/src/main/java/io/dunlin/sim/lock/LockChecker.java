package io.dunlin.sim.lock;

import io.dunlin.core.lock.LockProblem;
import io.dunlin.sim.lock.Attempt.Outcome;
import io.dunlin.sim.lock.Violation.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Holds a history of attempts to the Lock promise. It knows nothing of the engine. Exclusion and
 * fencing must hold under any fault; fairness and progress only once the faults have stopped.
 */
public final class LockChecker {
  private final List<Attempt> history;
  private final List<Violation> found = new ArrayList<>();

  public LockChecker(List<Attempt> history) {
    this.history = history;
  }

  /** Checks exclusion and fencing. */
  public LockChecker safety() {
    for (List<Use> uses : Use.byLock(history)) {
      List<Use> grants =
          uses.stream()
              .filter(use -> use.attempt().wasGranted())
              .sorted(Comparator.comparingLong(use -> use.attempt().grantedAt()))
              .toList();
      checkExclusion(grants);
      checkFencing(grants);
    }
    return this;
  }

  /**
   * Checks that no request made after {@code calmNanos} passes a rival that had its place in line.
   *
   * @param slack how long a request may take to get its place, unless it is told so sooner, and how
   *     far apart two grants that were decided together may arrive
   */
  public LockChecker fairness(long calmNanos, Duration slack) {
    for (List<Use> uses : Use.byLock(history)) {
      List<Use> waiting = new ArrayList<>();
      uses.sort(Comparator.comparingLong(use -> use.attempt().askedAt()));
      for (Use late : uses) {
        waiting.removeIf(early -> early.attempt().waitedUntil() <= late.attempt().askedAt());
        if (late.attempt().askedAt() >= calmNanos && late.attempt().wasGranted()) {
          waiting.stream()
              .filter(early -> passes(late, early, calmNanos, slack.toNanos()))
              .findFirst()
              .ifPresent(early -> report(Promise.FAIRNESS, late + " passed " + early));
        }
        waiting.add(late);
      }
    }
    return this;
  }

  /** Checks that nobody still waits, and that nothing asked after {@code calmNanos} has failed. */
  public LockChecker progress(long calmNanos) {
    for (Attempt attempt : history) {
      LockProblem problem = attempt.problem();
      if (attempt.outcome() == Outcome.OPEN && !attempt.wasGranted()) {
        report(Promise.PROGRESS, attempt + " still waits");
      } else if (problem != null && attempt.askedAt() >= calmNanos && !wouldNotWait(attempt)) {
        report(Promise.PROGRESS, attempt + " failed with no fault to blame: " + problem.message());
      }
    }
    return this;
  }

  public List<Violation> violations() {
    return List.copyOf(found);
  }

  private void checkExclusion(List<Use> grants) {
    List<Use> holders = new ArrayList<>();
    for (Use use : grants) {
      Attempt attempt = use.attempt();
      holders.removeIf(holder -> holder.attempt().heldUntil() <= attempt.grantedAt());
      if (attempt.heldUntil() < attempt.grantedAt()) {
        report(Promise.EXCLUSION, use + " was given a lease that had run out");
      } else if (!holders.isEmpty() && !mayJoin(use, holders)) {
        report(Promise.EXCLUSION, use + " entered beside " + holders);
      }
      holders.add(use);
    }
  }

  private static boolean mayJoin(Use use, List<Use> holders) {
    int permits = use.lock().permits();
    return use.isSemaphore()
        ? holders.size() < permits
            && holders.stream().allMatch(it -> it.lock().permits() == permits)
        : holders.stream().allMatch(use::sharesGroupWith);
  }

  /** Plays a resource that refuses any token below the highest that it has seen for the slot. */
  private void checkFencing(List<Use> grants) {
    Map<Integer, List<Use>> turnBySlot = new LinkedHashMap<>();
    for (Use use : grants) {
      if (!use.isFenced()) {
        continue;
      }
      int slot = use.fence().slot();
      if (slot < 0 || slot >= use.lock().permits() || use.fence().token() <= 0) {
        report(Promise.FENCING, use + " has no valid slot and token");
        continue;
      }
      List<Use> turn = turnBySlot.computeIfAbsent(slot, unused -> new ArrayList<>());
      if (!turn.isEmpty() && !continuesTurn(use, turn.get(0))) {
        checkNewTurn(use, turn);
        turn.clear();
      }
      turn.add(use);
    }
  }

  private static boolean continuesTurn(Use use, Use opener) {
    return use.sharesGroupWith(opener) && use.fence().token() == opener.fence().token();
  }

  private void checkNewTurn(Use use, List<Use> lastTurn) {
    if (use.fence().token() <= lastTurn.get(0).fence().token()) {
      report(Promise.FENCING, use + " has no higher token than " + lastTurn.get(0));
    }
    for (Use earlier : lastTurn) {
      if (earlier.attempt().heldUntil() > use.attempt().grantedAt()) {
        report(Promise.FENCING, use + " fences out a valid holder, " + earlier);
      }
    }
  }

  private static boolean passes(Use late, Use early, long calmNanos, long slackNanos) {
    // The walk's members each hold one permit at most, so a semaphore has no single line there.
    if (late.sharesGroupWith(early) || (late.isSemaphore() && late.isWalk())) {
      return false;
    }
    Attempt waiter = early.attempt();
    long placedAt = Math.min(waiter.queuedAt(), Math.max(waiter.askedAt(), calmNanos) + slackNanos);
    return late.attempt().askedAt() > placedAt
        && late.attempt().grantedAt() + (late.isSemaphore() ? slackNanos : 0)
            < waiter.waitedUntil();
  }

  private static boolean wouldNotWait(Attempt attempt) {
    LockProblem problem = attempt.problem();
    return attempt.request().onlyIfFree()
        && problem != null
        && problem.kind() == LockProblem.Kind.BUSY;
  }

  private void report(Promise promise, String evidence) {
    found.add(new Violation(promise, evidence));
  }
}
