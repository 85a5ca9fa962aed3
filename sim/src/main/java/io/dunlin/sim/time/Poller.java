package io.dunlin.sim.time;

import java.time.Duration;
import java.util.function.LongUnaryOperator;

/** Polls a state machine after its inputs and at its deadlines, and catches one that spins. */
public final class Poller {
  private static final int MAX_OVERDUE_POLLS = 1000;

  /** Ten years. Later deadlines mean never, and could overflow. */
  private static final long HORIZON_NANOS = Duration.ofDays(3650).toNanos();

  private final EventLoop loop;
  private final NodeClock clock;
  private final String name;
  private final LongUnaryOperator poll;
  private final Runnable afterPoll;
  private final Timer timer;
  private int overduePolls;

  /** {@code poll} takes the node's time, and returns its next deadline on the same clock. */
  public Poller(
      EventLoop loop, NodeClock clock, String name, LongUnaryOperator poll, Runnable afterPoll) {
    this.loop = loop;
    this.clock = clock;
    this.name = name;
    this.poll = poll;
    this.afterPoll = afterPoll;
    this.timer = loop.timer(this::pollNow);
  }

  /** Asks for one poll, after the inputs that are already due at this instant. */
  public void wake() {
    timer.setNoLaterThan(loop.nowNanos());
  }

  /** Forgets the deadline, until the next {@link #wake}. */
  public void sleep() {
    timer.cancel();
  }

  private void pollNow() {
    long localNanos = clock.read(loop.nowNanos());
    long deadlineNanos = poll.applyAsLong(localNanos);
    if (deadlineNanos > localNanos) {
      overduePolls = 0;
      if (deadlineNanos < HORIZON_NANOS) {
        timer.setNoLaterThan(clock.whenReads(deadlineNanos));
      }
    } else if (++overduePolls < MAX_OVERDUE_POLLS) {
      wake();
    } else {
      throw new IllegalStateException(
          name
              + " spins: "
              + overduePolls
              + " polls in a row returned a deadline already due, lastly "
              + deadlineNanos
              + " ns at "
              + localNanos
              + " ns on its clock");
    }
    afterPoll.run();
  }
}
