package io.dunlin.sim.protocol;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.base.Counter;
import io.dunlin.core.stream.Delivery;
import io.dunlin.core.stream.Gap;
import io.dunlin.core.stream.Inbox;
import io.dunlin.core.stream.Publication;
import io.dunlin.core.stream.Subscription;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.wired.Link;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Messages that have expired or been superseded take no airtime, on any hop. */
class StaleMessageTest {
  /** A publisher, two relays and a subscriber, in a row. */
  private static final class Chain implements Inbox {
    final Simulation sim;
    final List<SimNode> nodes;
    final List<Link> links;
    final List<Long> received = new ArrayList<>();
    final List<Gap> gaps = new ArrayList<>();
    Publication publication;
    Subscription subscription;

    Chain(Simulation sim) {
      this.sim = sim;
      sim.defaults().latestOnly("state/#");
      nodes = sim.nodes(4);
      links = sim.chain(nodes);
      links.forEach(link -> link.delay(ms(2)));
    }

    Chain open(String topic) {
      SimNode first = nodes.get(0);
      first.run(engine -> publication = engine.publish(topic, 4, first.nowNanos()));
      return this;
    }

    Chain subscribe() {
      last().run(engine -> subscription = engine.subscribe("#", this, last().nowNanos()));
      sim.runFor(seconds(3));
      return this;
    }

    SimNode last() {
      return nodes.get(3);
    }

    void publish(int count, int bytes, long ttlMillis, Duration gap) {
      SimNode first = nodes.get(0);
      for (int i = 0; i < count; i++) {
        assertThat(publication.hasRoom(first.nowNanos())).isTrue();
        first.run(it -> publication.append(new byte[bytes], 0, bytes, ttlMillis, first.nowNanos()));
        sim.runFor(gap);
      }
    }

    @Override
    public void onMessage(Delivery delivery) {
      received.add(delivery.sequence());
      sim.after(
          Duration.ZERO, () -> last().run(it -> subscription.acknowledge(1, last().nowNanos())));
    }

    @Override
    public void onGap(Gap gap) {
      gaps.add(gap);
    }
  }

  @Test
  void aLinkReturnsAfterAnOutageAndExpiredCommandsAreNotEvenSent() {
    Seeded.run(
        3,
        (sim, load) -> {
          Chain chain = new Chain(sim).open("commands").subscribe();
          chain.publish(1, 1000, 5000, seconds(1));
          chain.links.get(1).cut();
          chain.publish(200, 1000, 5000, ms(10));
          chain.publish(1, 1000, 0, ms(10));
          chain.publish(200, 1000, 5000, ms(10));
          sim.runFor(seconds(20));
          long before = chain.nodes.get(2).count(Counter.STREAM_BYTES_SENT);
          chain.links.get(1).heal();
          chain.publish(1, 1000, 50_000, seconds(10));
          assertThat(chain.received).containsExactly(0L, 201L, 402L);
          assertThat(chain.gaps).isEmpty();
          assertThat(chain.last().count(Counter.MESSAGES_EXPIRED)).isEqualTo(400);
          assertThat(chain.nodes.get(2).count(Counter.STREAM_BYTES_SENT) - before).isLessThan(8000);
        });
  }

  @Test
  void aRelayDropsWhatExpiresBehindASlowLink() {
    Seeded.run(
        3,
        (sim, load) -> {
          Chain chain = new Chain(sim).open("commands");
          chain.links.get(2).rate(200_000);
          chain.subscribe();
          chain.publish(1, 1000, 3000, seconds(2));
          chain.publish(500, 1000, 3000, ms(1));
          chain.publish(1, 1000, 0, ms(200));
          sim.runFor(seconds(8));
          // All of it would take that link 20 s.
          assertThat(chain.received).endsWith(501L).hasSizeBetween(10, 100);
          assertThat(chain.nodes.get(0).count(Counter.STREAM_BYTES_SKIPPED)).isZero();
          assertThat(chain.gaps).isEmpty();
        });
  }

  @Test
  void aLatestOnlyTopicSkipsItsBacklogAfterAnOutageOfAnyLength() {
    Seeded.run(
        2,
        (sim, load) -> {
          Chain chain = new Chain(sim).open("state/pose").subscribe();
          for (int outage : new int[] {2, 30, 200}) {
            chain.received.clear();
            chain.links.get(1).cut();
            chain.publish(500, 200, 0, ms(2L * outage));
            chain.links.get(1).heal();
            sim.runFor(seconds(15));
            assertThat(chain.received)
                .endsWith(chain.publication.published() - 1)
                .hasSizeLessThan(30);
          }
          assertThat(chain.gaps).isEmpty();
        });
  }

  @Test
  void theLastValueReachesALateSubscriberHoweverLate() {
    Seeded.run(
        2,
        (sim, load) -> {
          Chain chain = new Chain(sim).open("state/map");
          chain.publish(5, 20_000, 0, ms(10));
          chain.publication.close();
          sim.runFor(seconds(1000));
          assertThat(chain.subscribe().received).containsExactly(4L);
          assertThat(chain.gaps).isEmpty();
        });
  }

  @Test
  void aLinkTooSlowForALatestOnlyTopicCarriesFreshValuesAndHoldsNobodyUp() {
    Seeded.run(
        2,
        (sim, load) -> {
          Chain chain = new Chain(sim).open("state/image");
          chain.links.get(2).rate(1_000_000);
          chain.subscribe();
          chain.publish(2000, 50_000, 0, ms(10));
          assertThat(chain.received).hasSizeGreaterThan(20).isSorted().doesNotHaveDuplicates();
          assertThat(chain.received.get(chain.received.size() - 1)).isGreaterThan(1800);
          assertThat(chain.gaps).isEmpty();
        });
  }

  @Test
  void lastingMessagesAmongPerishableOnesAllArriveThroughLossAndCuts() {
    Seeded.run(
        10,
        (sim, load) -> {
          SplittableRandom random = sim.forkRandom();
          Chain chain = new Chain(sim).open("mixed").subscribe();
          chain.links.forEach(link -> link.loss(0.15).jitter(ms(3)).rate(2_000_000));
          LongStream.Builder lasting = LongStream.builder();
          for (int i = 0; i < 600; i++) {
            if (i % 60 == 0) {
              chain.links.forEach(Link::heal);
              chain.links.get(random.nextInt(3)).cut();
            }
            boolean lasts = random.nextInt(5) == 0;
            if (lasts) {
              lasting.add(i);
            }
            chain.publish(1, random.nextInt(3000), lasts ? 0 : random.nextLong(1, 3000), ms(40));
          }
          chain.links.forEach(Link::heal);
          sim.runFor(seconds(30));
          assertThat(chain.received).containsAll(lasting.build().boxed().toList()).isSorted();
          assertThat(chain.received.size() + chain.last().count(Counter.MESSAGES_EXPIRED))
              .isEqualTo(600);
          assertThat(sim.count(Counter.STREAM_BYTES_SKIPPED)).isPositive();
        });
  }
}
