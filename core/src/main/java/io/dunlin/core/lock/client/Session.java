package io.dunlin.core.lock.client;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.link.RoundTrip;
import io.dunlin.core.lock.Courier;
import io.dunlin.core.lock.LockEnvironment;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.Repeats;
import io.dunlin.core.lock.table.Op;
import io.dunlin.core.lock.table.Standing;
import io.dunlin.core.lock.table.Standing.Status;
import io.dunlin.core.lock.table.TableFrames;
import io.dunlin.core.lock.table.TableFrames.Answer;
import io.dunlin.core.lock.table.TableFrames.Ask;
import io.dunlin.core.lock.table.TableFrames.Decline;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Numbers this node's errands, sends them together, and repeats each until it is answered. */
final class Session {

  private static final int MAX_UNANSWERED = 256;
  private static final int OPS_PER_ASK = 8;

  private final LockEnvironment environment;
  private final Courier courier;
  private final Finder finder;
  private final int voters;
  private final RoundTrip roundTrip = new RoundTrip(100 * MILLI);
  private final Map<Long, Errand> numbered = new LinkedHashMap<>();
  private final Set<Errand> urgent = new LinkedHashSet<>();
  private final Set<Errand> due = new LinkedHashSet<>();
  private final Set<Errand> inFlight = new LinkedHashSet<>();
  private final Set<Errand> all = new LinkedHashSet<>();
  private final Timer sender;
  private long nextNumber = 1;
  private long stamp;
  private long group;
  private long answeredAt = LONG_AGO;

  Session(LockEnvironment environment, Courier courier) {
    this.environment = environment;
    this.courier = courier;
    finder = new Finder(environment, this::onNews);
    voters = TableFrames.fingerprint(environment.settings().voters());
    sender = environment.context().timer(this::flush);
    environment.router().frames().on(FrameType.LOCK_ANSWER, Answer::read, this::onAnswer);
    environment.router().frames().on(FrameType.LOCK_DECLINE, Decline::read, this::onDecline);
  }

  Finder finder() {
    return finder;
  }

  Timer timerFor(Errand errand) {
    return environment.context().timer(now -> onTimer(errand, now));
  }

  /** The errand has something new to say, within this time. Earlier answers no longer settle it. */
  void say(Errand errand, long within, long now) {
    all.add(errand);
    errand.firstStamp = 0;
    errand.repeats = 0;
    errand.askingSince = Math.min(errand.askingSince, now);
    enqueue(errand, now + within);
  }

  /** How soon to ask again when a push is expected, in case it is lost. */
  long pushPatience() {
    return Math.max(SECOND, roundTrip.smoothed());
  }

  /** The errand starts over, as a new request. */
  void renumber(Errand errand, long now) {
    numbered.remove(errand.number);
    errand.number = 0;
    say(errand, 0, now);
  }

  void finish(Errand errand) {
    rest(errand);
    numbered.remove(errand.number);
    all.remove(errand);
  }

  /** The errand awaits no answer, and says nothing until its timer is set. */
  void rest(Errand errand) {
    errand.timer.cancel();
    errand.firstStamp = 0;
    errand.repeats = 0;
    errand.askingSince = NEVER;
    errand.toldOfSilence = false;
    urgent.remove(errand);
    due.remove(errand);
    if (inFlight.remove(errand) && inFlight.size() == MAX_UNANSWERED - 1) {
      sender.setSoon();
    }
  }

  private void enqueue(Errand errand, long by) {
    inFlight.remove(errand);
    errand.timer.set(errand.toldOfSilence ? NEVER : silenceAt(errand));
    due.remove(errand);
    (errand.isUrgent() ? urgent : due).add(errand);
    sender.setBy(by);
  }

  private void onTimer(Errand errand, long now) {
    if (errand.askingSince == NEVER) {
      say(errand, 0, now);
      return;
    }
    if (inFlight.contains(errand)) {
      errand.repeats++;
    } else {
      // It still waits for room to be sent, which is no outage while others are being answered.
      errand.askingSince = Math.max(errand.askingSince, answeredAt);
    }
    boolean silent = !errand.toldOfSilence && now >= silenceAt(errand);
    errand.toldOfSilence |= silent;
    enqueue(errand, now);
    if (silent) {
      errand.onSilence(finder.diagnose(errand.askingSince), now);
    }
  }

  private long silenceAt(Errand errand) {
    return errand.askingSince + environment.settings().quorumTimeout().toNanos();
  }

  private void onNews(long now) {
    for (Errand errand : all) {
      if (errand.askingSince != NEVER) {
        errand.repeats = Math.min(errand.repeats, 1);
        enqueue(errand, now);
      } else if (errand.awaitsPush()) {
        say(errand, 0, now); // A push can only follow the trail of an ask.
      }
    }
  }

  private void flush(long now) {
    List<Errand> batch = new ArrayList<>();
    while (inFlight.size() < MAX_UNANSWERED && !(urgent.isEmpty() && due.isEmpty())) {
      Errand errand = (urgent.isEmpty() ? due : urgent).iterator().next();
      urgent.remove(errand);
      due.remove(errand);
      inFlight.add(errand);
      batch.add(errand);
    }
    if (batch.isEmpty()) {
      return;
    }
    List<NodeId> targets = finder.targets(batch.stream().anyMatch(this::goesToEveryone));
    stamp = Math.max(stamp + 1, now / MICRO);
    List<Op> ops = new ArrayList<>();
    for (Errand errand : batch) {
      errand.timer.set(
          Math.min(
              now + Math.min(errand.longestGap(), Repeats.gap(roundTrip, errand.repeats)),
              errand.toldOfSilence ? NEVER : Math.max(now + 1, silenceAt(errand))));
      if (!targets.isEmpty()) {
        ops.add(stamped(errand));
      }
    }
    for (int from = 0; from < ops.size(); from += OPS_PER_ASK) {
      List<Op> some = ops.subList(from, Math.min(ops.size(), from + OPS_PER_ASK));
      WireWriter body = new Ask(voters, group, stamp, some).body();
      targets.forEach(target -> courier.send(target, FrameType.LOCK_ASK, body));
    }
  }

  /** A lost route is likelier than a lost leader, unless there is no time to find out. */
  private boolean goesToEveryone(Errand errand) {
    boolean soon = errand.longestGap() != NEVER || !finder.reachesLeader();
    return errand.repeats >= (soon ? 2 : 4) && errand.repeats % 2 == 0;
  }

  private Op stamped(Errand errand) {
    if (errand.number == 0) {
      errand.number = nextNumber++;
      numbered.put(errand.number, errand);
    }
    errand.lastStamp = stamp;
    if (errand.firstStamp == 0) {
      errand.firstStamp = stamp;
    }
    return errand.op();
  }

  private void onAnswer(NodeId from, Answer answer, long now) {
    if (group != 0 && answer.group() != group) {
      return;
    }
    group = answer.group();
    answeredAt = now;
    finder.onAnswer(from);
    Standing standing = answer.standing();
    Errand errand = numbered.get(standing.number());
    if (errand != null) {
      boolean isAnswer = errand.firstStamp != 0 && standing.stamp() >= errand.firstStamp;
      if (isAnswer && errand.repeats <= 1) {
        roundTrip.add(Math.max(0, now - standing.stamp() * MICRO));
      }
      errand.onStanding(standing, isAnswer, now);
    } else if (standing.status() == Status.GRANTED || standing.status() == Status.WAITING) {
      // Nobody here wants it: a push crossed our release, or the release never arrived.
      List<Op> release = List.of(new Op.Release(standing.number(), Op.Parting.ABRUPT));
      courier.send(from, FrameType.LOCK_ASK, new Ask(voters, group, stamp, release).body());
    }
  }

  private void onDecline(NodeId from, Decline decline, long now) {
    boolean misled = finder.onDecline(from, decline, now);
    LockProblem problem = decline.problem();
    if (decline.leads() && problem != null) {
      String ours = " (this node has " + String.join(",", environment.settings().voters()) + ")";
      LockProblem told =
          problem.kind() == Kind.CONFLICTING_VOTERS
              ? new LockProblem(problem.kind(), problem.message() + ours)
              : problem;
      List.copyOf(all).forEach(errand -> errand.onRefusal(told, now));
    } else if (misled) {
      for (Errand errand : List.copyOf(inFlight)) {
        errand.repeats = 2;
        enqueue(errand, now);
      }
    }
  }
}
