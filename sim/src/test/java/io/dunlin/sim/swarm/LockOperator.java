package io.dunlin.sim.swarm;

import io.dunlin.core.lock.ForcedRelease;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Locks;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.lock.Attempt;
import io.dunlin.sim.lock.Violation;
import io.dunlin.sim.lock.Violation.Promise;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** Clears up after a storm what Dunlin leaves to a person: pinned locks, and voters to seat. */
final class LockOperator {
  private static final Duration RETRY_GAP = Duration.ofSeconds(1);

  private final Simulation sim;
  private final SimNode console;
  private int jobs;
  private String lastProblem = "no answer";

  LockOperator(Simulation sim, SimNode console) {
    this.sim = sim;
    this.console = console;
  }

  /** A node that died may also have left a pin that it never heard of, or had just released. */
  void releasePinsOf(SimNode dead, List<Attempt> history) {
    Set<String> locks = new LinkedHashSet<>();
    for (Attempt attempt : history) {
      if (attempt.request().pinned() && attempt.node().equals(dead.name())) {
        attempt.request().locks().stream().map(LockSpec::name).forEach(locks::add);
        attempt.trusted(Math.max(sim.nowNanos(), attempt.grantedAt()));
      }
    }
    for (String lock : locks) {
      this.<List<ForcedRelease>>insist(
          (api, reply) ->
              api.forceRelease(lock, dead.name(), "it died", reply, console.nowNanos()));
    }
  }

  void seat(SimNode voter) {
    this.<List<String>>insist(
        (api, reply) -> api.addVoter(voter.name(), reply, console.nowNanos()));
  }

  /** Runs until every request has succeeded, or else reports that as a lack of progress. */
  List<Violation> finish(Duration limit) {
    return sim.runUntil(() -> jobs == 0, limit)
        ? List.of()
        : List.of(new Violation(Promise.PROGRESS, "an operator keeps being told " + lastProblem));
  }

  private <T> void insist(BiConsumer<Locks, Locks.Reply<T>> job) {
    jobs++;
    Locks.Reply<T> reply =
        new Locks.Reply<>() {
          @Override
          public void onDone(T result, long nowNanos) {
            jobs--;
          }

          @Override
          public void onFailed(LockProblem problem, long nowNanos) {
            lastProblem = problem.toString();
            sim.after(RETRY_GAP, () -> console.run(engine -> job.accept(engine.locks(), this)));
          }
        };
    console.run(engine -> job.accept(engine.locks(), reply));
  }
}
