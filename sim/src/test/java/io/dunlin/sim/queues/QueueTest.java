package io.dunlin.sim.queues;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static io.dunlin.sim.queues.App.coloured;
import static io.dunlin.sim.queues.App.envelope;
import static io.dunlin.sim.queues.App.numbered;
import static io.dunlin.sim.queues.App.persistent;
import static io.dunlin.sim.queues.App.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.core.base.Counter;
import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.Header;
import io.dunlin.core.queue.Lease;
import io.dunlin.core.queue.Outcome;
import io.dunlin.core.queue.Outcome.Status;
import io.dunlin.sim.protocol.Seeded;
import io.dunlin.sim.queues.App.Reader;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a queue promises while nothing fails but the radio. */
class QueueTest {
  @Test
  void messagesCrossALossyRelayOnceAndInOrder() {
    Seeded.run(
        3,
        (sim, load) -> {
          App sender = new App(sim, "sender");
          App worker = new App(sim, "worker");
          sim.chain(List.of(sender.node, sim.node("relay"), worker.node))
              .forEach(link -> link.loss(0.2).delay(ms(10)));
          sender.send("jobs", numbered("m", 3000));
          Reader reader = worker.receive("jobs");
          assertThat(reader.consume(3000)).isEqualTo(numbered("m", 3000));
          reader.expectNothing();
          assertThat(sender.stored()).isZero();
        });
  }

  @Test
  void aSendToAWaitingConsumerCostsOneSync() {
    Pair.run(
        (a, b, link) -> {
          Reader reader = b.receive("jobs");
          a.send("jobs", numbered("warm", 20));
          reader.consume(20);
          reader.expectNothing();
          long before = a.node.disk().syncs();
          a.send("jobs", List.of("one"));
          reader.take();
          assertThat(a.node.disk().syncs() - before).isEqualTo(1);
        });
  }

  @Test
  void workIsSharedBySpeedAndAnIdleConsumerHoardsNothing() {
    Pair.run(
        (a, b, link) -> {
          Reader idle = b.receive("jobs");
          a.send("jobs", numbered("warm", 500));
          idle.consume(500);
          List<String> slow = b.receive("jobs").work(ms(500));
          List<String> one = b.receive("jobs").work(ms(10));
          List<String> other = a.receive("jobs").work(ms(10));
          a.send("jobs", numbered("m", 1000));
          a.sim.runFor(seconds(7));
          assertThat(Stream.of(slow, one, other).flatMap(List::stream))
              .containsExactlyInAnyOrderElementsOf(numbered("m", 1000));
          assertThat(slow).hasSizeBetween(5, 14);
          assertThat(one).hasSizeBetween(450, 550);
        });
  }

  @Test
  void selectorsLeaveTheRestAndPrioritiesGoFirst() {
    Pair.run(
        (a, b, link) -> {
          a.send(
              a.to("q", coloured("r1", "red")),
              a.to("q", coloured("b1", "blue")),
              a.to("q", coloured("r2", "red"), 9, 0),
              a.to("q", coloured("b2", "blue")));
          assertThat(b.browse("q", "")).containsExactly("r2", "r1", "b1", "b2");
          Reader red = b.receive("q", "colour = 'red'");
          assertThat(red.consume(2)).containsExactly("r2", "r1");
          red.expectNothing();
          assertThat(b.browse("q", "colour = 'blue'")).containsExactly("b1", "b2");
          assertThat(b.receive("q").consume(2)).containsExactly("b1", "b2");
        });
  }

  @Test
  void aLongBacklogIsBrowsedAndSearchedWhole() {
    Pair.run(
        (a, b, link) -> {
          a.send("q", numbered("m", 10_000));
          a.send(a.to("q", coloured("last", "red")));
          assertThat(b.browse("q", "colour IS NULL")).isEqualTo(numbered("m", 10_000));
          assertThat(b.receive("q", "colour = 'red'").consume(1)).containsExactly("last");
        });
  }

  @Test
  void whatAClosedConsumerFetchedAheadKeepsItsPlaceAndIsNotFlagged() {
    Pair.run(
        (a, b, link) -> {
          a.send("q", numbered("m", 600));
          for (int i = 0; i < 600; i += 60) {
            Reader reader = b.receive("q");
            assertThat(reader.consume(60)).isEqualTo(numbered("m", 600).subList(i, i + 60));
            reader.close();
          }
        });
  }

  @Test
  void tenFailuresMakeADeadLetterWhicheverConsumersHadThem() {
    Pair.run(
        (a, b, link) -> {
          a.send("q", List.of("poison", "good"));
          Reader reader = b.receive("q");
          for (int attempt = 1; attempt <= 10; attempt++) {
            Lease lease = reader.take();
            assertThat(text(lease)).isEqualTo("poison");
            assertThat(lease.deliveryCount()).isEqualTo(attempt);
            b.run(() -> b.queues().fail(List.of(lease), b.now()));
            if (attempt % 3 == 0) {
              reader.close();
              reader = b.receive("q");
            }
          }
          assertThat(reader.consume(1)).containsExactly("good");
          assertThat(b.receive("DLQ.q").consume(1)).containsExactly("poison");
          assertThat(a.node.warnings()).singleElement().asString().contains("DLQ.q");
        });
  }

  @Test
  void delayedMessagesWaitAndExpiredOnesGo() {
    Pair.run(
        (a, b, link) -> {
          a.send(
              a.to(
                  "q",
                  envelope("late", it -> it.persistent().header(Header.DELAY_MILLIS, 20_000L))),
              a.to("q", persistent("stale"), 4, 3000),
              a.to("nobody", persistent("stale"), 4, 3000));
          Duration sent = a.sim.now();
          a.sim.runFor(seconds(6));
          assertThat(a.stored()).isEqualTo(1);
          assertThat(b.browse("q", "")).isEmpty();
          assertThat(b.receive("q").consume(1)).containsExactly("late");
          assertThat(a.sim.now().minus(sent)).isBetween(ms(19_990), ms(20_200));
        });
  }

  @Test
  void aQuotaFailsTheSendAndNamesTheQueueUntilItIsConsumed() {
    Pair.run(
        App.settings(false, 10_000, 0),
        (a, b, link) -> {
          String large = "x".repeat(3000);
          a.send("q", List.of(large, large, large));
          Outcome full =
              a.commit(List.of(a.to("other", persistent("y")), a.to("q", persistent(large))));
          assertThat(full.status()).isEqualTo(Status.FULL);
          assertThat(full.reason()).contains("queue 'q' has 3 messages", "quota");
          assertThat(a.stored()).isEqualTo(3);
          Reader reader = b.receive("q");
          reader.consume(1);
          reader.close();
          a.send("q", List.of(large));
          assertThat(a.commit(List.of(a.to("q", persistent(large)))).status())
              .isEqualTo(Status.BUSY);
        });
  }

  @Test
  void aFullDiskFailsTheSendAndCanBeDrained() {
    Pair.run(
        (a, b, link) -> {
          a.node.disk().capacity(12 << 20);
          String large = "x".repeat(50_000);
          int sent = 0;
          Outcome outcome = a.commit(List.of(a.to("q", persistent(large))));
          while (outcome.isDone()) {
            assertThat(++sent).isLessThan(300);
            outcome = a.commit(List.of(a.to("q", persistent(large))));
          }
          assertThat(outcome.status()).isEqualTo(Status.FULL);
          assertThat(outcome.reason()).contains("disk");
          assertThat(b.receive("q").consume(sent)).isNotEmpty().containsOnly(large);
          a.awaitEmpty();
          a.sim.runFor(seconds(5));
          a.send("q", List.of(large));
        });
  }

  @Test
  void aMessageLargerThanEveryWindowArrives() {
    Pair.run(
        (a, b, link) -> {
          String large = "x".repeat(9 << 20);
          a.send("q", List.of("before", large, "after"));
          assertThat(b.receive("q").consume(3).stream().map(String::length))
              .containsExactly(6, 9 << 20, 5);
        });
  }

  @Test
  void aTemporaryQueueTakesRepliesUntilItEnds() {
    Pair.run(
        (a, b, link) -> {
          String replies = b.call(() -> b.queues().createTemporaryQueue(b.now()));
          assertThatThrownBy(() -> a.receive(replies)).hasMessageContaining("another node's");
          a.send(replies, List.of("one", "two"));
          Reader reader = b.receive(replies);
          assertThat(reader.consume(1)).containsExactly("one");
          reader.close();
          b.run(() -> b.queues().deleteTemporaryQueue(replies, b.now()));
          a.sim.runFor(seconds(1));
          assertThat(a.stored()).isZero();
          assertThat(a.commit(List.of(a.to(replies, persistent("x")))).status())
              .isEqualTo(Status.MISSING);
        });
  }

  @Test
  void badRequestsAreRefusedWithTheirCause() {
    Pair.run(
        (a, b, link) -> {
          assertThatThrownBy(() -> a.receive("q", "colour = "))
              .hasMessageContaining("character 10");
          assertThatThrownBy(() -> a.receive("a/+")).hasMessageContaining("queue \"a/+\"");
          assertThatThrownBy(() -> a.receive("$dunlin/x")).hasMessageContaining("Dunlin's own");
          assertThatThrownBy(
                  () -> a.send(a.to("q", Envelope.encodeText("x")), a.to("", persistent("y"))))
              .hasStackTraceContaining("queue is empty");
          assertThat(a.stored()).isZero();
        });
  }

  @Test
  void aClientIdHasOneUserWithinReachAndIsFreeAfterACrash() {
    Pair.run(
        (a, b, link) -> {
          assertThat(a.await(done -> a.queues().claimClientId("c", done, a.now())).isDone())
              .isTrue();
          assertThat(b.await(done -> b.queues().claimClientId("c", done, b.now())).status())
              .isEqualTo(Status.CONFLICT);
          a.node.crash();
          assertThat(b.await(done -> b.queues().claimClientId("c", done, b.now())).isDone())
              .isTrue();
        });
  }

  @Test
  void nodesThatAreDoneFallSilent() {
    Pair.run(
        (a, b, link) -> {
          a.send("q", List.of("m"));
          Reader reader = b.receive("q");
          reader.consume(1);
          reader.close();
          a.sim.runFor(seconds(300));
          long queries = a.sim.count(Counter.QUERIES_SENT);
          a.sim.runFor(seconds(60));
          assertThat(a.sim.count(Counter.QUERIES_SENT)).isEqualTo(queries);
          assertThat(a.queues().hasObligations()).isFalse();
        });
  }
}
