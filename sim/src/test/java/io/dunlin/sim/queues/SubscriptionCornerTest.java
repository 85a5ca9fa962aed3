package io.dunlin.sim.queues;

import static io.dunlin.sim.protocol.Seeded.seconds;
import static io.dunlin.sim.queues.App.durable;
import static io.dunlin.sim.queues.App.numbered;
import static io.dunlin.sim.queues.App.persistent;
import static io.dunlin.sim.queues.App.shared;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.queue.Outcome.Status;
import io.dunlin.core.queue.Outgoing;
import io.dunlin.core.queue.SubscriptionSpec;
import io.dunlin.sim.queues.App.Reader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stored subscriptions where two rare things meet. */
class SubscriptionCornerTest {
  private static final SubscriptionSpec DURABLE = durable("s", "t");

  @Test
  void aBackfillWaitsForAFailingDisk() {
    Pair.run(
        (a, b, link) -> {
          link.cut();
          Reader reader = b.subscribe(DURABLE);
          a.publish("t", numbered("m", 20));
          a.node.disk().failureRate(1);
          a.begin(
              done ->
                  a.queues().commit(List.of(a.to("q", persistent(""))), List.of(), done, a.now()));
          link.heal();
          a.sim.runFor(seconds(8));
          a.node.disk().failureRate(0);
          assertThat(reader.consume(20)).isEqualTo(numbered("m", 20));
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBackfillWaitsForAFullDiskAndNothingOvertakesIt(boolean powerCut) {
    Pair.run(
        (a, b, link) -> {
          link.cut();
          Reader reader = b.subscribe(DURABLE);
          a.publish("t", numbered("m", 500));
          a.node.disk().capacity(0);
          Outgoing filler = a.to("q", persistent("x".repeat(2000)));
          while (a.commit(List.of(filler)).isDone()) {
            assertThat(a.stored()).isLessThan(10_000);
          }
          link.heal();
          a.sim.runFor(seconds(8));
          assertThat(a.commit(List.of(a.on("t", persistent("late")))).status())
              .isEqualTo(Status.FULL);
          if (powerCut) {
            a.node.powerCut();
            a.node.start();
          }
          a.node.disk().capacity(1L << 40);
          assertThat(reader.consume(500)).isEqualTo(numbered("m", 500));
        });
  }

  @Test
  void anEarlierMakingOfTheSameSubscriptionIsFilledInAfterAReboot() {
    Pair.run(
        (a, b, link) -> {
          SubscriptionSpec spec = shared("s", "t", true);
          link.cut();
          Reader reader = b.subscribe(spec);
          a.publish("t", List.of("between"));
          a.sim.runFor(seconds(1));
          a.subscribe(spec).close();
          a.publish("t", List.of("after"));
          a.node.powerCut();
          a.node.start();
          link.heal();
          assertThat(reader.consume(2)).containsExactlyInAnyOrder("between", "after");
          reader.expectNothing();
        });
  }

  @Test
  void aNonPersistentMessageThatOutlastsAPowerCutIsFlagged() {
    Pair.run(
        (a, b, link) -> {
          link.cut();
          Reader reader = a.subscribe(DURABLE);
          a.stream("t", List.of("m"));
          a.sim.runFor(seconds(3));
          reader.take();
          a.node.powerCut();
          a.node.start();
          assertThat(a.subscribe(DURABLE).take().deliveryCount()).isEqualTo(2);
        });
  }

  @Test
  void aMemberThatClosedDuringALongPartitionIsNotServedAfterIt() {
    Pair.run(
        (a, b, link) -> {
          Reader member = b.subscribe(shared("s", "t", false));
          link.cut();
          member.close();
          a.sim.runFor(Duration.ofMinutes(25));
          link.heal();
          a.sim.runFor(seconds(20));
          a.publish("t", List.of("m"));
          assertThat(a.stored()).isZero();
        });
  }

  @Test
  void expiriesAmongLastingMessagesCostALinkNoMoreThanTheMessagesDo() {
    Pair.run(
        (a, b, link) -> {
          b.subscribe(DURABLE).close();
          link.cut();
          List<Outgoing> messages = new ArrayList<>();
          for (String text : numbered("m", 3000)) {
            byte[] bytes = persistent(text);
            messages.add(new Outgoing("t", true, 4, 1000, a.now(), bytes, 0, bytes.length));
            messages.add(a.on("t", bytes));
          }
          a.send(messages.toArray(Outgoing[]::new));
          a.sim.runFor(seconds(5));
          link.heal();
          Reader reader = b.subscribe(DURABLE);
          for (int i = 0; i < 3000; i++) {
            assertThat(reader.consume(1)).containsExactly("m" + i);
            a.sim.runFor(Duration.ofMillis(i < 300 ? 20 : 0));
          }
          a.awaitEmpty();
          assertThat(link.traffic().bytes()).isLessThan(1_500_000);
        });
  }
}
