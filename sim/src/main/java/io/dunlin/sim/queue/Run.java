package io.dunlin.sim.queue;

import io.dunlin.core.queue.Lease;
import io.dunlin.core.queue.Outcome.Status;
import io.dunlin.core.queue.Queues;
import io.dunlin.sim.Incarnation;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** One application in one life of its node. Nothing that it has scheduled outlives that. */
final class Run {
  final String application;
  final SimNode node;
  final SplittableRandom random;
  private final Simulation simulation;
  private final QueueHistory history;
  private final Incarnation life;
  private final List<Commit> unanswered = new ArrayList<>();
  private boolean over;

  Run(
      Simulation simulation,
      QueueHistory history,
      String application,
      SimNode node,
      SplittableRandom random) {
    this.simulation = simulation;
    this.history = history;
    this.application = application;
    this.node = node;
    this.random = random;
    life = node.incarnation();
    life.onExit(() -> over = true);
  }

  Queues queues() {
    return life.engine().queues();
  }

  QueueHistory history() {
    return history;
  }

  long localNanos() {
    return life.nowNanos();
  }

  long simulatedNanos() {
    return simulation.nowNanos();
  }

  boolean isOver() {
    return over;
  }

  void onExit(Runnable listener) {
    life.onExit(listener);
  }

  List<Commit> unanswered() {
    return over ? List.of() : unanswered;
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** Acts after a time of up to twice this mean. */
  void around(Duration mean, Runnable action) {
    later(Duration.ofNanos(random.nextLong(2 * mean.toNanos() + 1)), action);
  }

  void later(Duration delay, Runnable action) {
    simulation.after(
        delay,
        () ->
            life.run(
                () -> {
                  if (!over) {
                    action.run();
                  }
                }));
  }

  /** Sends one message of each mix, and acknowledges these leases. */
  void commit(
      List<Mix> mixes, List<Handout> takes, List<Lease> leases, Consumer<Status> afterwards) {
    List<Posting> sends = new ArrayList<>();
    for (Mix mix : mixes) {
      Posting posting =
          mix.draw(history.postings.size(), application, node.name(), simulatedNanos(), random);
      history.postings.add(posting);
      sends.add(posting);
    }
    Commit commit = new Commit(node.name(), sends, takes, simulatedNanos());
    history.commits.add(commit);
    unanswered.add(commit);
    queues()
        .commit(
            sends.stream().map(it -> it.toOutgoing(localNanos())).toList(),
            leases,
            outcome -> {
              if (!unanswered.remove(commit)) {
                throw simulation.failure(commit + " was answered again, with " + outcome);
              }
              commit.status = outcome.status();
              later(Duration.ZERO, () -> afterwards.accept(outcome.status()));
            },
            localNanos());
  }
}
