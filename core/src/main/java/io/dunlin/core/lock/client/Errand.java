package io.dunlin.core.lock.client;

import static io.dunlin.core.base.Nanos.NEVER;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.table.Op;
import io.dunlin.core.lock.table.Standing;

/** Something that a node keeps saying to the voters. A {@link Session} sends and repeats it. */
abstract class Errand {
  final Session session;
  final Timer timer;

  /** 0 until it is first sent. */
  long number;

  /** The stamps of the first and latest sendings that await an answer; 0 if none does. */
  long firstStamp;

  long lastStamp;
  long askingSince = NEVER;
  int repeats;
  boolean toldOfSilence;

  Errand(Session session) {
    this.session = session;
    this.timer = session.timerFor(this);
  }

  /** What it has to say now. */
  abstract Op op();

  /** {@code isAnswer} tells the answer to what it last said from a push or a late copy. */
  abstract void onStanding(Standing standing, boolean isAnswer, long now);

  /** The voters have not answered for the quorum timeout. Told once per outage. */
  abstract void onSilence(LockProblem problem, long now);

  /** A leader will not serve this node at all. */
  abstract void onRefusal(LockProblem problem, long now);

  /** The longest that it can afford to wait between repeats, however slow the path. */
  long longestGap() {
    return NEVER;
  }

  /** Whether it goes ahead of others when many wait to be sent. */
  boolean isUrgent() {
    return false;
  }

  /** Whether a new leader should hear from it at once, though it awaits no answer. */
  boolean awaitsPush() {
    return false;
  }
}
