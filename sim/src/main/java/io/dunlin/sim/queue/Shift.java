package io.dunlin.sim.queue;

import static io.dunlin.core.base.Nanos.NEVER;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.queue.Lease;
import io.dunlin.core.queue.Outcome;
import io.dunlin.core.queue.Outcome.Status;
import io.dunlin.core.queue.Receiver;
import io.dunlin.core.queue.StoredMessage;
import io.dunlin.sim.queue.Handout.Ending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Worker} on one node, in one life. It has one thread, which polls only when woken. */
final class Shift {
  private static final Duration RETRY = Duration.ofMillis(500);
  private static final Duration UNSUBSCRIBE_GAP = Duration.ofSeconds(3);

  /** How long a transaction waits for more messages. */
  private static final Duration GATHERING = Duration.ofMillis(100);

  private final Worker worker;
  private final Run run;
  private final List<Handout> takes = new ArrayList<>();
  private final List<Lease> leases = new ArrayList<>();
  private @Nullable Receiver receiver;
  private @Nullable Stint stint;
  private @Nullable Runnable afterEnd;
  private boolean waiting;
  private boolean woken;
  private boolean ending;

  Shift(Worker worker, Run run) {
    this.worker = worker;
    this.run = run;
    run.onExit(this::onExit);
    run.later(Duration.ZERO, worker.unsubscribing ? this::unsubscribe : this::open);
  }

  boolean isOver() {
    return run.isOver();
  }

  boolean isIdle() {
    return worker.unsubscribing || (waiting && leases.isEmpty());
  }

  List<Commit> unanswered() {
    return run.unanswered();
  }

  /** Stops at the next break between messages, or when the process ends, and then acts. */
  void end(Runnable action) {
    ending = true;
    afterEnd = action;
    if (isOver()) {
      onEnded();
    } else {
      wake();
    }
  }

  private void onExit() {
    noteClosed();
    onEnded();
  }

  private void onEnded() {
    Runnable action = afterEnd;
    afterEnd = null;
    if (action != null) {
      action.run();
    }
  }

  private void open() {
    if (ending) {
      step();
      return;
    }
    Stint opening = new Stint(run.application, run.node.name(), worker.channel, worker.filter);
    run.history().stints.add(opening);
    stint = opening;
    if (worker.channel.isSubscription()) {
      receiver =
          run.queues()
              .subscribe(
                  worker.channel.spec(),
                  this::wake,
                  outcome -> run.later(Duration.ZERO, () -> onOpened(opening, outcome)),
                  run.localNanos());
    } else {
      receiver =
          run.queues()
              .receive(
                  worker.channel.name(), worker.filter.selector(), this::wake, run.localNanos());
      onOpened(opening, Outcome.DONE);
    }
  }

  private void onOpened(Stint opened, Outcome outcome) {
    if (outcome.isDone()) {
      opened.openedNanos = run.simulatedNanos();
      step();
    } else {
      close();
      run.around(RETRY, this::open);
    }
  }

  private void unsubscribe() {
    run.history().abandoned.add(worker.channel);
    if (ending) {
      onEnded();
      return;
    }
    // It never stops, since news of an earlier subscribe may come from any node at any time.
    run.queues()
        .unsubscribe(
            worker.channel.spec().name(),
            outcome -> run.later(UNSUBSCRIBE_GAP, this::unsubscribe),
            run.localNanos());
  }

  private void wake() {
    woken = true;
    if (waiting) {
      waiting = false;
      run.later(Duration.ZERO, this::step);
    }
  }

  private void step() {
    if (ending) {
      if (leases.isEmpty()) {
        close();
        run.queues()
            .flushAcknowledgements(it -> run.later(Duration.ZERO, this::onEnded), run.localNanos());
      } else {
        commit();
      }
      return;
    }
    woken = false;
    Lease lease = receiver == null ? null : receiver.poll(run.localNanos());
    if (lease != null && stint != null) {
      onPolled(lease, record(lease, stint));
      return;
    }
    waiting = true;
    if (woken) {
      wake();
    } else if (!takes.isEmpty()) {
      Handout last = takes.get(takes.size() - 1);
      run.around(GATHERING, () -> commitIfStillLast(last));
    }
  }

  private void onPolled(Lease lease, Handout handout) {
    if (run.chance(worker.puttingBack)) {
      handout.ending = Ending.PUT_BACK;
      run.queues().putBack(lease, run.localNanos());
      run.around(worker.work, this::next);
    } else {
      Duration time = run.chance(worker.stalling) ? worker.stall : worker.work;
      run.around(time, () -> onWorked(lease, handout));
    }
  }

  private void commitIfStillLast(Handout last) {
    if (waiting && !takes.isEmpty() && takes.get(takes.size() - 1).equals(last)) {
      waiting = false;
      commit();
    }
  }

  private Handout record(Lease lease, Stint by) {
    StoredMessage message = lease.message();
    Envelope envelope = Envelope.decode(message.bytes(), message.offset(), message.length());
    Posting posting = run.history().postings.get((int) envelope.idNumber());
    if (!Arrays.equals(envelope.body(), posting.body())
        || message.priority() != posting.priority()) {
      throw new IllegalStateException(posting + " arrived changed");
    }
    Handout handout =
        new Handout(posting, by, message.ownerName(), lease.deliveryCount(), run.simulatedNanos());
    run.history().handouts.add(handout);
    return handout;
  }

  private void onWorked(Lease lease, Handout handout) {
    boolean poisoned =
        handout.posting.poison() && worker.channel.kind() != Channel.Kind.DEAD_LETTERS;
    if (poisoned) {
      handout.ending = Ending.FAILED;
      run.queues().fail(List.of(lease), run.localNanos());
      next();
      return;
    }
    takes.add(handout);
    leases.add(lease);
    if (run.chance(worker.failing)) {
      rollBack();
    } else if (worker.mostInCommit == 0) {
      acknowledge();
    } else if (leases.size() >= worker.mostInCommit) {
      commit();
    } else {
      next();
    }
  }

  private void acknowledge() {
    takes.forEach(take -> take.ending = Ending.ACKNOWLEDGED);
    leases.forEach(lease -> run.queues().acknowledge(lease, run.localNanos()));
    onSettled();
  }

  private void rollBack() {
    takes.forEach(take -> take.ending = Ending.FAILED);
    run.queues().fail(List.copyOf(leases), run.localNanos());
    onSettled();
  }

  private void commit() {
    run.commit(
        worker.forwards,
        takes,
        List.copyOf(leases),
        status -> {
          if (status == Status.BUSY || status == Status.FULL) {
            List<Runnable> ways = List.of(this::commit, this::rollBack, this::acknowledge);
            run.around(RETRY, ways.get(run.random.nextInt(ways.size())));
          } else {
            onSettled();
          }
        });
  }

  private void onSettled() {
    takes.clear();
    leases.clear();
    next();
  }

  private void next() {
    if (receiver == null || !run.chance(worker.reopening)) {
      step();
    } else if (run.chance(0.3)) {
      receiver.pause(run.localNanos());
      run.around(RETRY, this::step);
    } else {
      close();
      run.around(run.chance(0.5) ? Duration.ZERO : RETRY, this::open);
    }
  }

  private void close() {
    if (receiver != null) {
      receiver.close(run.localNanos());
      receiver = null;
    }
    noteClosed();
  }

  private void noteClosed() {
    if (stint != null && stint.closedNanos == NEVER) {
      stint.closedNanos = run.simulatedNanos();
    }
  }
}
