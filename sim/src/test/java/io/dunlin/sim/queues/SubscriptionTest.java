package io.dunlin.sim.queues;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static io.dunlin.sim.queues.App.durable;
import static io.dunlin.sim.queues.App.numbered;
import static io.dunlin.sim.queues.App.persistent;
import static io.dunlin.sim.queues.App.shared;
import static io.dunlin.sim.queues.App.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.base.Counter;
import io.dunlin.core.queue.Lease;
import io.dunlin.core.queue.Outcome;
import io.dunlin.core.queue.Outcome.Status;
import io.dunlin.core.queue.SubscriptionSpec;
import io.dunlin.sim.protocol.Seeded;
import io.dunlin.sim.queues.App.Reader;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Durable and shared subscriptions. */
class SubscriptionTest {
  private static final SubscriptionSpec LOG = durable("log", "fleet/#");

  @Test
  void aDurableSubscriptionCollectsWhileItsNodeIsOff() {
    Pair.run(
        (a, b, link) -> {
          a.publish("fleet/1", List.of("too early"));
          a.sim.runFor(seconds(1));
          b.subscribe(LOG).close();
          b.exit();
          a.publish("fleet/1", numbered("p", 500));
          a.stream("fleet/1", numbered("n", 500));
          a.publish("other", List.of("elsewhere"));
          a.sim.runFor(seconds(600));
          a.node.powerCut();
          a.node.start();
          b.node.start();
          Reader reader = b.subscribe(LOG);
          List<String> texts = reader.consume(1000);
          assertThat(texts.stream().filter(it -> it.startsWith("p"))).isEqualTo(numbered("p", 500));
          assertThat(texts.stream().filter(it -> it.startsWith("n"))).isEqualTo(numbered("n", 500));
          reader.expectNothing();
          assertThat(a.queues().hasObligations() || b.queues().hasObligations()).isFalse();
        });
  }

  @Test
  void aPublisherThatHearsOfASubscriptionLateFillsItIn() {
    Pair.run(
        (a, b, link) -> {
          link.cut();
          a.publish("fleet/1", List.of("too early"));
          a.sim.runFor(seconds(60));
          Reader reader = b.subscribe(LOG);
          a.publish("fleet/1", List.of("persistent"));
          a.node.restart();
          a.stream("fleet/1", List.of("fleeting"));
          a.sim.runFor(seconds(20));
          link.heal();
          assertThat(reader.consume(2)).containsExactly("persistent", "fleeting");
          reader.expectNothing();
        });
  }

  @Test
  void aSubscriptionMovesToAnotherNodeWithItsPlaceAndItsFlags() {
    Pair.run(
        (a, b, link) -> {
          Reader first = b.subscribe(LOG);
          assertThat(a.open(LOG, new Reader(a)).status()).isEqualTo(Status.CONFLICT);
          a.publish("fleet/1", numbered("m", 5));
          first.consume(2);
          first.take();
          first.close();
          b.node.crash();
          Reader second = a.subscribe(LOG);
          Lease again = second.take();
          assertThat(text(again)).isEqualTo("m2");
          assertThat(again.deliveryCount()).isEqualTo(2);
          assertThat(second.consume(2)).containsExactly("m3", "m4");
        });
  }

  @Test
  void changingOrEndingASubscriptionDropsItsMessagesEverywhere() {
    Pair.run(
        (a, b, link) -> {
          Reader reader = b.subscribe(LOG);
          assertThat(a.unsubscribe(LOG).status()).isEqualTo(Status.CONFLICT);
          reader.close();
          a.publish("fleet/1", List.of("old"));
          a.sim.runFor(seconds(1));
          assertThat(b.open(shared("log", "fleet/#", true), new Reader(b)).status())
              .isEqualTo(Status.CONFLICT);
          Reader changed = b.subscribe(durable("log", "fleet/+"));
          a.publish("fleet/1", List.of("new", "unread"));
          assertThat(changed.consume(1)).containsExactly("new");
          changed.close();
          link.cut();
          assertThat(b.unsubscribe(LOG)).isEqualTo(Outcome.DONE);
          assertThat(b.unsubscribe(LOG).status()).isEqualTo(Status.MISSING);
          assertThat(b.queues().hasObligations()).isTrue();
          link.heal();
          a.awaitEmpty();
          a.sim.runFor(seconds(5));
          assertThat(a.queues().backlogs()).isEmpty();
          assertThat(b.queues().hasObligations()).isFalse();
        });
  }

  @Test
  void aSubscriptionMadeInAPartitionSurvivesAnOlderOnesEnd() {
    Pair.run(
        (a, b, link) -> {
          link.cut();
          a.subscribe(LOG).close();
          assertThat(a.unsubscribe(LOG)).isEqualTo(Outcome.DONE);
          b.subscribe(LOG).close();
          link.heal();
          a.sim.runFor(seconds(30));
          a.publish("fleet/1", List.of("m"));
          assertThat(b.subscribe(LOG).consume(1)).containsExactly("m");
        });
  }

  @Test
  void aLaggingSubscriptionStopsThePublisherByName() {
    Pair.run(
        App.settings(false, 10_000, 0),
        (a, b, link) -> {
          b.subscribe(LOG).close();
          b.exit();
          a.publish("fleet/1", List.of("x".repeat(9000)));
          Outcome full = a.commit(List.of(a.on("fleet/1", persistent("x".repeat(9000)))));
          assertThat(full.status()).isEqualTo(Status.FULL);
          assertThat(full.reason()).contains("subscription 'log'");
        });
  }

  @Test
  void membersOfASharedSubscriptionEachGetAShareAndItEndsWithTheLast() {
    Pair.run(
        (a, b, link) -> {
          SubscriptionSpec pool = shared("pool", "t", false);
          Reader near = a.subscribe(pool);
          Reader far = b.subscribe(pool);
          List<String> one = near.work(ms(5));
          List<String> other = far.work(ms(5));
          a.stream("t", numbered("n", 200));
          b.publish("t", numbered("p", 200));
          a.sim.runFor(seconds(5));
          assertThat(Stream.concat(one.stream(), other.stream()))
              .hasSize(400)
              .doesNotHaveDuplicates();
          assertThat(one).hasSizeBetween(150, 250);
          near.close();
          far.close();
          a.sim.runFor(seconds(1));
          a.publish("t", List.of("unheard"));
          a.sim.runFor(seconds(1));
          b.subscribe(pool).expectNothing();
        });
  }

  @Test
  void aSharedSubscriptionLapsesWithACrashedMemberUnlessItIsDurable() {
    Pair.run(
        (a, b, link) -> {
          b.subscribe(shared("pool", "t", false));
          b.subscribe(shared("pool", "t", true));
          b.node.crash();
          a.publish("t", numbered("m", 3));
          assertThat(a.stored()).isEqualTo(6);
          a.sim.runFor(seconds(120));
          assertThat(a.stored()).isEqualTo(3);
          assertThat(a.node.warnings()).singleElement().asString().contains("dropped 3");
          assertThat(a.subscribe(shared("pool", "t", true)).consume(3)).isEqualTo(numbered("m", 3));
        });
  }

  @Test
  void aKeeperLearnsOfASharedSubscriptionWhoseMemberIsOutOfReach() {
    Seeded.run(
        2,
        (sim, load) -> {
          App member = new App(sim, "member");
          App publisher = new App(sim, "publisher");
          App keeper = new App(sim, "keeper", App.KEEPER);
          sim.chain(List.of(member.node, publisher.node, keeper.node));
          keeper.node.crash();
          Reader reader = member.subscribe(shared("pool", "t", false));
          member.node.pause();
          publisher.node.restart();
          keeper.node.start();
          publisher.publish("t", numbered("m", 3));
          assertThat(publisher.exit()).isZero();
          member.node.resume();
          sim.link(member.node, keeper.node);
          assertThat(reader.consume(3)).isEqualTo(numbered("m", 3));
        });
  }

  @Test
  void aKeeperServesBothKindsOnceThePublisherHasGone() {
    Seeded.run(
        2,
        (sim, load) -> {
          App publisher = new App(sim, "publisher");
          App keeper = new App(sim, "keeper", App.KEEPER);
          App reader = new App(sim, "reader");
          sim.chain(List.of(publisher.node, keeper.node, reader.node));
          publisher.node.crash();
          SubscriptionSpec pool = shared("pool", "fleet/#", true);
          reader.subscribe(LOG).close();
          reader.subscribe(pool).close();
          reader.exit();
          publisher.node.start();
          publisher.publish("fleet/1", numbered("m", 300));
          publisher.exit();
          keeper.node.restart();
          reader.node.start();
          assertThat(reader.subscribe(LOG).consume(300)).isEqualTo(numbered("m", 300));
          assertThat(reader.subscribe(pool).consume(300)).isEqualTo(numbered("m", 300));
          keeper.awaitEmpty();
        });
  }

  @Test
  void nobodyCarriesWhatItsReaderCanReach() {
    Seeded.run(
        2,
        (sim, load) -> {
          App publisher = new App(sim, "publisher");
          App relay = new App(sim, "relay");
          App subscriber = new App(sim, "subscriber");
          sim.chain(List.of(publisher.node, relay.node, subscriber.node));
          List<String> texts = subscriber.subscribe(LOG).work(ms(1));
          sim.runFor(seconds(1));
          publisher.publish("fleet/1", numbered("m", 500));
          sim.runFor(seconds(10));
          assertThat(texts).isEqualTo(numbered("m", 500));
          assertThat(relay.node.count(Counter.MESSAGES_CARRIED)).isZero();
          assertThat(publisher.stored()).isZero();
        });
  }
}
