package io.dunlin.core.queue;

import io.dunlin.core.post.LetterType;
import io.dunlin.core.post.Session;
import io.dunlin.core.queue.LeaseLetters.Credit;
import io.dunlin.core.queue.LeaseLetters.Notice;

/** One consumer's attachment to one owner: the credit that it has given, and what came of it. */
final class Demand {
  private static final long WINDOW_BYTES = 2 << 20;

  final long id;
  final Taker taker;
  final Session session;
  long lastToken;
  boolean contended;

  private long messageLimit;
  private long byteLimit;
  private long taken;
  private long takenBytes;
  private int probesOut;
  private boolean probed;

  Demand(long id, Taker taker, Session session) {
    this.id = id;
    this.taker = taker;
    this.session = session;
  }

  void onTaken(int bytes) {
    taken++;
    takenBytes += bytes;
    probed = false;
  }

  /**
   * Raises the credit if it is running low. It starts at one message and doubles with each round
   * trip, so an owner with little to give is promised little.
   */
  void topUp(long window, boolean starving, long now) {
    long share = Math.max(starving ? 1 : 0, Math.min(window, taken));
    boolean low =
        taken + share - messageLimit >= Math.max(1, share / 4)
            || (starving && taken >= messageLimit)
            || takenBytes + WINDOW_BYTES - byteLimit >= WINDOW_BYTES / 4;
    if (low && share > 0) {
      messageLimit = Math.max(messageLimit, taken + share);
      byteLimit = takenBytes + WINDOW_BYTES;
      probed = false;
      session.send(new Credit(id, messageLimit, byteLimit), now);
    }
  }

  /** Whether the owner has sent all that it had for the credit given. If not known, it is asked. */
  boolean isDrained(long now) {
    if (!probed) {
      probed = true;
      probesOut++;
      session.send(new Notice(LetterType.PROBE, id), now);
    }
    return probesOut == 0;
  }

  void onDrained() {
    probesOut = Math.max(0, probesOut - 1);
  }

  /** Makes the next question a real one. */
  void forgetDrained() {
    probed = false;
  }
}
