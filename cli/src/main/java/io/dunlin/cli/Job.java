package io.dunlin.cli;

import io.dunlin.node.DunlinException;
import io.dunlin.node.Lease;
import io.dunlin.node.Publisher;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a command within a lease. When two margins of the lease are left, the command's process
 * group gets SIGTERM from here; when one is left, it gets SIGKILL from the watchdog.
 */
final class Job implements AutoCloseable {
  private static final long LONGEST_MARGIN_MILLIS = 1000;
  private static final long LONGEST_POLL_MILLIS = 100;
  private static final Set<String> ENDING_SIGNALS = Set.of("HUP", "INT", "TERM");

  private final Thread commandThread = Thread.currentThread();
  private final Streams streams;
  private final long leaseMillis;
  private final long marginMillis;
  private final long pollMillis;
  private final Watchdog watchdog;
  private final Signals signals;
  private volatile @Nullable ProcessGroup running;

  /** Prepares all that it can, so that little is left to do under the lock. */
  Job(Duration lease, Streams streams) {
    this.streams = streams;
    leaseMillis = lease.toMillis();
    marginMillis = Math.min(leaseMillis / 8, LONGEST_MARGIN_MILLIS);
    pollMillis = Math.min(marginMillis / 3, LONGEST_POLL_MILLIS);
    watchdog = new Watchdog();
    signals = new Signals(this::onSignal);
  }

  /** Returns the command's status once its whole group has ended, or throws if it was cut short. */
  int run(List<String> command, Map<String, String> variables, Lease lease)
      throws InterruptedException {
    // A grant that was slow to arrive is about to be renewed.
    while (lease.isValid() && lease.remaining().toMillis() < leaseMillis / 2) {
      Thread.sleep(pollMillis / 4);
    }
    if (lease.loss().isPresent()) {
      throw new DunlinException("lost the lock before the command began: " + whyLost(lease));
    }
    ProcessGroup group = new ProcessGroup(watchdog.gated(command), variables);
    running = group;
    String trouble = "a fault";
    try {
      trouble = guard(group, lease);
    } finally {
      // However this ends, the caller releases the lock next.
      if (trouble != null) {
        end(group);
      }
    }
    if (trouble == null) {
      return group.status();
    }
    throw new DunlinException("stopped the command: " + trouble);
  }

  /** Returns null when the group has ended, or else why it must. */
  private @Nullable String guard(ProcessGroup group, Lease lease) {
    boolean ended = false;
    boolean toldOfStragglers = false;
    for (int round = 0; ; round++) {
      // The uptime first, so that a pause between the two readings brings the deadline nearer.
      long nowMillis = Watchdog.uptimeMillis();
      long leftMillis = lease.remaining().toMillis();
      if (watchdog.isDue(nowMillis) || (!ended && leftMillis <= 2 * marginMillis)) {
        return whyLost(lease);
      }
      if (ended) {
        return null;
      }
      // A hold with no lease gets one deadline, which then never moves.
      long byMillis = Math.min(nowMillis + leftMillis - marginMillis, Publisher.FOREVER.toMillis());
      if (round == 0) {
        watchdog.admit(group.id(), byMillis);
      } else {
        watchdog.extend(byMillis);
      }
      boolean wasLeaderless = group.hasLeaderEnded();
      ended = await(group);
      if (!watchdog.isAlive()) {
        return "its watchdog has died; run it again, and leave that process alone";
      }
      if (!ended && wasLeaderless && !toldOfStragglers) {
        toldOfStragglers = true;
        streams.note("the command has exited; holding the lock until its other processes do");
      }
    }
  }

  private void end(ProcessGroup group) {
    long byMillis = Math.min(watchdog.deadlineMillis(), Watchdog.uptimeMillis() + marginMillis);
    boolean ended = false;
    if (Watchdog.uptimeMillis() < byMillis && watchdog.isAlive()) {
      group.signal("TERM");
      while (!ended && Watchdog.uptimeMillis() < byMillis) {
        ended = await(group);
      }
    }
    while (!ended) {
      group.signal("KILL");
      ended = await(group);
    }
  }

  private boolean await(ProcessGroup group) {
    try {
      return group.awaitEnd(pollMillis);
    } catch (InterruptedException e) {
      group.signal("TERM");
      return false;
    }
  }

  private static String whyLost(Lease lease) {
    return lease
        .loss()
        .map(Throwable::getMessage)
        .orElse(
            "the lease was running out, with no quorum to renew it: this process was paused or cut"
                + " off from the voters; run it again, perhaps with a longer --lease");
  }

  private void onSignal(String name) {
    ProcessGroup group = running;
    if (name.equals("TSTP")) {
      streams.note("not suspended, since others would wait for this process; interrupt it instead");
    } else if (group != null) {
      group.signal(name);
    } else if (ENDING_SIGNALS.contains(name)) {
      commandThread.interrupt();
    }
  }

  @Override
  public void close() {
    running = null;
    watchdog.close();
    signals.close();
  }
}
