package io.dunlin.sim.queue;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.queue.Outcome.Status.DONE;
import static io.dunlin.core.queue.Outcome.Status.REFUSED;
import static io.dunlin.core.queue.Outcome.Status.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.core.queue.Outcome.Status;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.queue.Channel.Kind;
import io.dunlin.sim.queue.Handout.Ending;
import io.dunlin.sim.queue.Violation.Promise;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Histories that are known to be wrong, each beside the nearest one that is right. */
class QueueCheckerTest {
  private static final Channel QUEUE = Channel.queue("q");
  private static final Channel DURABLE = new Channel(Kind.DURABLE, "s", "t", Filter.ALL);

  private final QueueHistory history = new QueueHistory();
  private final Stint one = open("w0", QUEUE, Filter.ALL);
  private long nowNanos;

  @Test
  void aMessageThatWasSentMustBeAcknowledged() {
    Posting posting = send("q");
    expect(Promise.KEPT);
    Handout first = deliver(posting, one, 1);
    commit(REFUSED, List.of(), first);
    expect(Promise.KEPT);
    deliver(posting, one, 2).ending = Ending.ACKNOWLEDGED;
    expect();
  }

  @Test
  void aSubscriptionIsOwedOnlyWhatWasSentAfterItWasConfirmed() {
    send("t");
    Stint subscriber = open("w1", DURABLE, Filter.ALL);
    expect();
    Posting owed = send("t");
    expect(Promise.KEPT);
    commit(DONE, List.of(), deliver(owed, subscriber, 1));
    expect();
  }

  @Test
  void onlyOneAcknowledgementIsAccepted() {
    Posting posting = send("q");
    Handout first = deliver(posting, one, 1);
    commit(DONE, List.of(), deliver(posting, open("w1", QUEUE, Filter.ALL), 2));
    Commit late = commit(REFUSED, List.of(), first);
    expect();
    late.status = DONE;
    expect(Promise.ONCE);
  }

  @Test
  void nothingFollowsAnAcknowledgementThatWasConfirmed() {
    Posting posting = send("q");
    Commit commit = commit(UNKNOWN, List.of(), deliver(posting, one, 1));
    deliver(posting, one, 2).ending = Ending.ACKNOWLEDGED;
    expect();
    commit.status = DONE;
    expect(Promise.FINAL);
  }

  @Test
  void aRepeatIsFlaggedUnlessTheFirstWasPutBack() {
    Posting posting = send("q");
    Handout first = deliver(posting, one, 1);
    commit(DONE, List.of(), deliver(posting, one, 1));
    expect(Promise.FLAGGED);
    first.ending = Ending.PUT_BACK;
    expect();
  }

  @Test
  void aLeaseThatWasReplacedIsStale() {
    Posting posting = send("q");
    commit(DONE, List.of(), deliver(posting, one, 2));
    deliver(posting, open("w1", QUEUE, Filter.ALL), 1);
    expect(Promise.FRESH);
  }

  @Test
  void aRefusedCommitSendsNothing() {
    Posting posting = draft("q", 0, 0);
    commit(REFUSED, List.of(posting));
    expect();
    deliver(posting, one, 1).ending = Ending.ACKNOWLEDGED;
    expect(Promise.ATOMIC);
  }

  @Test
  void anUnansweredCommitSendsAllOrNone() {
    List<Posting> both = List.of(draft("q", 0, 0), draft("q", 0, 0));
    commit(null, both);
    expect();
    deliver(both.get(0), one, 1).ending = Ending.ACKNOWLEDGED;
    expect(Promise.ATOMIC);
    deliver(both.get(1), one, 1).ending = Ending.ACKNOWLEDGED;
    expect();
  }

  @Test
  void anUnansweredCommitConsumesIfAndOnlyIfItSends() {
    Posting input = send("q");
    Posting output = draft("q", 0, 0);
    commit(null, List.of(output), deliver(input, one, 1));
    expect(Promise.ATOMIC);
    deliver(output, one, 1).ending = Ending.ACKNOWLEDGED;
    expect();
    deliver(input, one, 2).ending = Ending.ACKNOWLEDGED;
    expect(Promise.FINAL);
  }

  @Test
  void anUnknownCommitConsumesAllOrNone() {
    Posting first = send("q");
    Posting second = send("q");
    commit(UNKNOWN, List.of(), deliver(first, one, 1), deliver(second, one, 1));
    expect();
    commit(DONE, List.of(), deliver(first, one, 2));
    expect(Promise.ATOMIC);
    commit(DONE, List.of(), deliver(second, one, 2));
    expect();
  }

  @Test
  void aSoleConsumerGetsMessagesInOrder() {
    Posting first = send("q");
    Posting second = send("q");
    commit(DONE, List.of(), deliver(second, one, 1), deliver(first, one, 1));
    expect(Promise.ORDER);
    open("w1", QUEUE, Filter.ALL);
    expect();
  }

  @Test
  void nothingComesEarlyOrExpired() {
    Posting delayed = draft("q", 0, 10_000);
    Posting perishable = draft("q", 1000, 0);
    commit(DONE, List.of(delayed, perishable));
    nowNanos += 5000 * MILLI;
    commit(DONE, List.of(), deliver(delayed, one, 1));
    expect(Promise.TIMELY);
    deliver(perishable, one, 1);
    expect(Promise.TIMELY, Promise.TIMELY);
  }

  @Test
  void aSelectorIsObeyed() {
    commit(DONE, List.of(), deliver(send("q"), open("w1", QUEUE, Filter.ODD), 1));
    expect(Promise.SELECTED);
  }

  @Test
  void aRunFailsIfAStoreKeepsABacklogOrLosesIt() {
    Simulation sim = new Simulation(1);
    SimNode node = sim.node("a");
    QueueWorkload load = new QueueWorkload(sim);
    load.producer(node, Mix.toQueue("q")).count(3);
    assertThatThrownBy(() -> load.awaitDrained(Duration.ofSeconds(2)))
        .hasMessageContaining("not drained");
    node.powerCut();
    node.disk().wipe();
    node.start();
    assertThatThrownBy(() -> load.awaitDrained(Duration.ofSeconds(2))).hasMessageContaining("KEPT");
  }

  private void expect(Promise... broken) {
    assertThat(new QueueChecker(history).safety().freshness().completeness(true).violations())
        .extracting(Violation::promise)
        .containsExactly(broken);
  }

  private Stint open(String consumer, Channel channel, Filter filter) {
    Stint stint = new Stint(consumer, "b", channel, filter);
    stint.openedNanos = ++nowNanos;
    history.stints.add(stint);
    return stint;
  }

  private Posting draft(String to, long ttlMillis, long delayMillis) {
    int number = history.postings.size();
    boolean topic = to.equals("t");
    Posting posting =
        new Posting(
            number, "p", "a", to, topic, true, 4, ttlMillis, delayMillis, 1, false, ++nowNanos);
    history.postings.add(posting);
    return posting;
  }

  private Posting send(String to) {
    Posting posting = draft(to, 0, 0);
    commit(DONE, List.of(posting));
    return posting;
  }

  private Handout deliver(Posting posting, Stint to, int count) {
    Handout handout = new Handout(posting, to, "a", count, ++nowNanos);
    history.handouts.add(handout);
    return handout;
  }

  private Commit commit(Status status, List<Posting> sends, Handout... takes) {
    Commit commit = new Commit("b", sends, List.of(takes), ++nowNanos);
    commit.status = status;
    history.commits.add(commit);
    return commit;
  }
}
