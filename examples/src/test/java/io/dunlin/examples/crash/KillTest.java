package io.dunlin.examples.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.queue.Backlog;
import io.dunlin.core.queue.InDoubt;
import io.dunlin.examples.Child;
import io.dunlin.examples.Children;
import io.dunlin.examples.crash.Member.Role;
import io.dunlin.node.Queues;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two senders, two transacted workers and a keeper run as real processes, and are killed with
 * SIGKILL at random moments, some of them inside hand-overs. The seed fixes who is killed and after
 * how long, though not what the processes have reached by then.
 *
 * <p>{@code -Dkills=100 -Dseed=2} makes a long run.
 */
class KillTest {
  private static final int KILLS = Integer.getInteger("kills", 6);
  private static final long SEED = Long.getLong("seed", 1);
  private static final int MOST_CALM_MILLIS = 1_500;
  private static final int MOST_LEAVING_MILLIS = 400;
  private static final Duration MOST_LINGERING = Duration.ofSeconds(3);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private final SplittableRandom random = new SplittableRandom(SEED);
  private final List<Member> members = new ArrayList<>();
  private final Map<String, Integer> tally = new TreeMap<>();
  private int kills;

  @Test
  void nothingIsLostDoneTwiceOrHalfDone() throws Exception {
    System.out.printf("-Dkills=%d -Dseed=%d, with stores and logs in %s%n", KILLS, SEED, folder);
    Path dataDir = folder.resolve("data");
    try (Children children = new Children(folder);
        Auditor auditor = new Auditor(dataDir)) {
      for (Role role : List.of(Role.KEEPER, Role.SENDER, Role.SENDER, Role.WORKER, Role.WORKER)) {
        members.add(
            new Member(
                role, role.name().toLowerCase(Locale.ROOT) + members.size(), dataDir, children));
      }
      startThoseDown();
      for (Member worker : all(Role.WORKER)) {
        worker.life().awaitLine(History.COMMITTED);
      }
      while (kills < KILLS) {
        Thread.sleep(random.nextInt(MOST_CALM_MILLIS));
        strike();
        // Some stay down through the next strike.
        if (random.nextInt(4) > 0) {
          startThoseDown();
        }
      }
      History history = settle(auditor);
      report(history);
      assertThat(history.faults()).isEmpty();
      assertThat(history.mixedTransactions()).as("transactions over two senders").isPositive();
      checkThatNothingRemains();
    }
  }

  private void strike() throws IOException, InterruptedException {
    List<Member> running = members.stream().filter(Member::isRunning).toList();
    if (running.isEmpty()) {
      return;
    }
    Member victim = running.get(random.nextInt(running.size()));
    int plan = random.nextInt(6);
    if (plan < 2) {
      kill(victim); // Perhaps while it starts, and so recovers.
      return;
    }
    victim.beginToLeave();
    // A hand-over's length varies a hundredfold, so its moments are drawn on a logarithmic scale.
    Thread.sleep((long) Math.pow(MOST_LEAVING_MILLIS, random.nextDouble()));
    Member keeper = all(Role.KEEPER).get(0);
    if (plan < 4) {
      kill(victim);
      return;
    }
    if (plan == 4 && keeper.isRunning()) {
      kill(keeper);
    }
    if (victim.isRunning()) {
      // With no keeper it goes on serving consumers for many seconds.
      victim.life().endsWithin(MOST_LINGERING);
      kill(victim);
    }
  }

  private void kill(Member victim) throws IOException, InterruptedException {
    boolean killed = victim.kill();
    kills += killed ? 1 : 0;
    count(killed ? "kills of a " + victim.role : "clean exits");
    countDoubts(victim);
  }

  /** Shows whether the strikes land where it hurts. */
  private void countDoubts(Member stopped) throws IOException {
    stopped.peekAtDoubts().stream()
        .map(InDoubt::handOver)
        .distinct()
        .forEach(handOver -> count(handOver ? "hand-overs cut" : "ends amid a two-phase commit"));
  }

  /** Brings everyone back, and lets the work finish. */
  private History settle(Auditor auditor) throws IOException, InterruptedException, JMSException {
    startThoseDown();
    for (Member member : members) {
      member.life().awaitLine("ready");
      if (member.role != Role.KEEPER) {
        member.life().type("finish");
      }
    }
    for (Member sender : all(Role.SENDER)) {
      sender.life().awaitLine("finished");
    }
    long heard = 0;
    long deadlineNanos = 0;
    while (true) {
      List<String> audited = auditor.read();
      History history = history(audited);
      if (audited.size() > heard || deadlineNanos == 0) {
        heard = audited.size();
        deadlineNanos = System.nanoTime() + Child.PATIENCE.toNanos();
      } else if (history.faults().isEmpty() || System.nanoTime() > deadlineNanos) {
        return history;
      }
    }
  }

  private History history(List<String> audited) {
    return new History(
        Stream.concat(members.stream().flatMap(Member::output), audited.stream()).toList());
  }

  /** A second copy of a message could otherwise hide in a store, to be delivered another day. */
  private void checkThatNothingRemains() throws IOException, InterruptedException {
    for (Member member : members) {
      member.beginToLeave();
    }
    for (Member member : members) {
      member.awaitCleanExit();
      assertThat(member.inspect(Queues::inDoubt)).as("doubts of %s", member).isEmpty();
      List<Backlog> backlogs = member.inspect(Queues::backlogs);
      assertThat(backlogs)
          .as("queues of %s", member)
          .filteredOn(backlog -> backlog.pattern().isEmpty())
          .allMatch(backlog -> backlog.messages() == 0);
    }
  }

  private void startThoseDown() throws IOException {
    for (Member member : members) {
      if (!member.isRunning()) {
        member.start(random.nextLong());
      }
    }
  }

  private List<Member> all(Role role) {
    return members.stream().filter(member -> member.role == role).toList();
  }

  private void count(String event) {
    tally.merge(event, 1, Integer::sum);
  }

  private void report(History history) {
    Stream.of(History.SENT, History.COMMITTED, History.ROLLED_BACK, History.UNKNOWN)
        .forEach(word -> tally.put(word, history.ids(word).size()));
    tally.put("committed over two senders", (int) history.mixedTransactions());
    tally.forEach((event, count) -> System.out.printf("%,9d %s%n", count, event));
  }
}
