package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.queue.Outcome.Status;
import io.dunlin.core.queue.Sender.Batch;
import io.dunlin.core.queue.SettlementLetters.Prepare;
import io.dunlin.core.queue.SettlementLetters.Ruling;
import io.dunlin.core.queue.SettlementLetters.Settle;
import io.dunlin.core.queue.Settlements.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One commit that acknowledges leases. With one owner and no sends, that owner decides. Otherwise
 * the other owners vote, and this node decides, in the change that stores the sends.
 */
final class Transaction {
  /** Long enough for a session to lapse and begin again. */
  private static final long PATIENCE = 15 * SECOND;

  /** What every transaction works with. */
  record Means(
      Environment environment,
      Stock stock,
      Sender sender,
      Participant participant,
      Settlements settlements,
      Verdicts verdicts) {}

  private final Means means;
  private final Batch sends;
  private final List<Held> leases;
  private final Completion completion;
  private final long id;
  private final Map<Owner, List<Held>> parts;
  private final List<Long> voters = new ArrayList<>();
  private final List<Request> unanswered = new ArrayList<>();
  private final Timer timeout;
  private List<Mark> pinned = List.of();
  private boolean aborted;
  private boolean over;

  Transaction(Means means, Batch sends, List<Held> leases, Completion completion) {
    this.means = means;
    this.sends = sends;
    this.leases = leases;
    this.completion = completion;
    id = means.settlements().newId();
    parts = Owners.byOwner(leases);
    timeout = means.environment().context().timer(this::onTimeout);
  }

  void begin(long now) {
    leases.forEach(held -> held.state = Held.State.SETTLING);
    timeout.set(now + means.environment().post().stretched(PATIENCE, now));
    if (isOnePhase()) {
      unanswered.add(
          means
              .settlements()
              .ask(
                  id,
                  leases,
                  (it, repeat, refs) -> new Settle(it, true, repeat, refs),
                  this::onSettled,
                  now));
      return;
    }
    for (Map.Entry<Owner, List<Held>> part : parts.entrySet()) {
      if (part.getKey().isLocal()) {
        pinned = means.participant().findGood(part.getValue().stream().map(it -> it.ref).toList());
        if (pinned.size() < part.getValue().size()) {
          refuse(lapsed(part.getKey()), now);
          return;
        }
      } else {
        voters.add(part.getKey().store);
      }
    }
    Doubt.pin(pinned);
    if (voters.isEmpty()) {
      decide(now);
    } else if (!means.environment().identity().ensureStored()) {
      voters.clear();
      abort(now);
      giveBack(Sender.DISK_FULL);
    } else if (means.verdicts().begin(id, voters, now)) {
      means.environment().journal().whenSynced(this::askVoters);
    } else {
      means.environment().journal().inTurn(this::askVoters, now);
    }
  }

  private boolean isOnePhase() {
    return sends.isEmpty() && parts.size() == 1;
  }

  private void onSettled(int result, long now) {
    if (result == Ruling.NO || wasHandedOver()) {
      refuseOrRetry(lapsed(unanswered.get(0).owner), now);
      return;
    }
    leases.forEach(Owners::forget);
    finish(result == Ruling.YES ? Outcome.DONE : unknown("restarted before it answered"));
  }

  private void askVoters(long now) {
    if (aborted) {
      return;
    }
    if (wasHandedOver()) {
      abort(now);
      retry(now);
      return;
    }
    parts.forEach(
        (owner, part) -> {
          if (!owner.isLocal()) {
            unanswered.add(
                means
                    .settlements()
                    .ask(
                        id,
                        part,
                        (it, repeat, refs) -> new Prepare(it, refs),
                        (result, at) -> onVote(owner, result, at),
                        now));
          }
        });
  }

  private void onVote(Owner voter, int result, long now) {
    unanswered.removeIf(request -> request.owner.equals(voter));
    if (result != Ruling.YES) {
      abort(now);
      refuseOrRetry(lapsed(voter), now);
    } else if (unanswered.isEmpty()) {
      decide(now);
    }
  }

  private void decide(long now) {
    Outcome room = means.sender().admit(sends, now);
    if (!room.isDone()) {
      abort(now);
      giveBack(room);
      return;
    }
    timeout.cancel();
    boolean outlastsCrash = pinned.stream().anyMatch(it -> means.stock().outlastsCrash(it.entry));
    leases.forEach(Owners::forget);
    means
        .sender()
        .store(
            sends,
            () -> {
              means.participant().consume(pinned, now);
              if (!voters.isEmpty()) {
                means.verdicts().commit(id, voters, now);
              }
            },
            !voters.isEmpty() || outlastsCrash,
            this::finish,
            now);
  }

  private void onTimeout(long now) {
    if (isOnePhase() && unanswered.get(0).wasSent() && !wasHandedOver()) {
      finish(unknown("has not answered"));
      return;
    }
    String silent = unanswered.isEmpty() ? "an owner" : "'" + unanswered.get(0).owner.name + "'";
    abort(now);
    refuseOrRetry(silent + ", which holds a received message, is out of reach", now);
  }

  private void abort(long now) {
    aborted = true;
    unanswered.forEach(means.settlements()::cancel);
    means.verdicts().abort(id, voters, now);
    Doubt.unpin(pinned, means.stock(), now);
  }

  /** An owner that was leaving may have handed its messages to this node meanwhile. */
  private boolean wasHandedOver() {
    return !parts.equals(Owners.byOwner(leases));
  }

  private void refuseOrRetry(String cause, long now) {
    if (wasHandedOver()) {
      retry(now);
    } else {
      refuse(cause, now);
    }
  }

  private void retry(long now) {
    timeout.cancel();
    new Transaction(means, sends, leases, this::finish).begin(now);
  }

  private void refuse(String cause, long now) {
    // What was fetched ahead goes back too, or it would overtake these.
    for (Taker taker : leases.stream().map(held -> held.taker).distinct().toList()) {
      taker.pause(now);
      taker.wake();
    }
    Owners.release(leases, now);
    finish(
        new Outcome(
            Status.REFUSED,
            cause + "; nothing was sent or acknowledged, so expect the messages again"));
  }

  private void giveBack(Outcome outcome) {
    leases.forEach(held -> held.state = Held.State.WITH_APPLICATION);
    finish(outcome);
  }

  private static String lapsed(Owner owner) {
    return "'" + owner.name + "' had given a received message to another consumer, or dropped it";
  }

  private Outcome unknown(String what) {
    return new Outcome(
        Status.UNKNOWN,
        "'%s' %s, so the messages may be acknowledged, or may come again, flagged"
            .formatted(unanswered.get(0).owner.name, what));
  }

  private void finish(Outcome outcome) {
    timeout.cancel();
    if (!over) {
      over = true;
      completion.onOutcome(outcome);
    }
  }
}
