package io.dunlin.sim.radio;

import io.dunlin.sim.time.EventLoop;
import io.dunlin.sim.time.Timer;
import java.util.SplittableRandom;

/**
 * One station's wait for the channel: carrier sense, the inter-frame space, and a backoff that
 * counts idle slots only. The count is settled when the channel turns busy, so a station with
 * nothing to send costs no events.
 */
final class Contention {
  private final EventLoop loop;
  private final SplittableRandom random;
  private final long slotNanos;
  private final Timer grant;
  private int signals;
  private long busySinceNanos;
  private long countFromNanos;
  private int backoffSlots;
  private boolean waiting;

  Contention(EventLoop loop, SplittableRandom random, long slotNanos, Runnable onGrant) {
    this.loop = loop;
    this.random = random;
    this.slotNanos = slotNanos;
    this.grant =
        loop.timer(
            () -> {
              waiting = false;
              onGrant.run();
            });
  }

  boolean idle() {
    return signals == 0;
  }

  /** The channel is taken, by this station or by one that it senses. */
  void onBusy() {
    if (signals++ > 0) {
      return;
    }
    busySinceNanos = loop.nowNanos();
    if (backoffSlots > 0 && busySinceNanos > countFromNanos) {
      backoffSlots -= (int) Math.min(backoffSlots, (busySinceNanos - countFromNanos) / slotNanos);
    }
    // Noticing a signal takes a slot, which is why stations in range of each other can collide.
    if (!grant.isDueBy(busySinceNanos + slotNanos - 1)) {
      grant.cancel();
    }
  }

  /** Ends one {@link #onBusy}. No slot counts until {@code spaceNanos} have passed. */
  void onIdle(long spaceNanos) {
    countFromNanos = Math.max(countFromNanos, loop.nowNanos() + spaceNanos);
    if (--signals == 0 && waiting) {
      grant.set(countFromNanos + backoffSlots * slotNanos);
    }
  }

  /** Draws the backoff that follows every attempt, whether or not another frame waits. */
  void backOff(int window) {
    backoffSlots = random.nextInt(window);
  }

  /** Asks for the channel: at once if it has been idle for long enough, else after a backoff. */
  void request(int window) {
    long nowNanos = loop.nowNanos();
    boolean unnoticed = nowNanos - busySinceNanos < slotNanos && busySinceNanos >= countFromNanos;
    boolean seemsFree = idle() ? nowNanos >= countFromNanos : unnoticed;
    waiting = true;
    if (backoffSlots == 0 && seemsFree) {
      grant.set(nowNanos);
      return;
    }
    if (backoffSlots == 0) {
      backOff(window);
    }
    resume();
  }

  /** Asks for the channel once the backoff just drawn has run out. */
  void resume() {
    waiting = true;
    if (idle()) {
      grant.set(Math.max(loop.nowNanos(), countFromNanos + backoffSlots * slotNanos));
    }
  }

  void withdraw() {
    waiting = false;
    grant.cancel();
  }
}
