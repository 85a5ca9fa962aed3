package io.dunlin.sim.queues;

import static io.dunlin.sim.protocol.Seeded.seconds;
import static io.dunlin.sim.queues.App.durable;
import static io.dunlin.sim.queues.App.numbered;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.queue.SubscriptionSpec;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.protocol.Seeded;
import io.dunlin.sim.queues.App.Reader;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to machines and their disks in the field. */
class HostTest {
  private static final SubscriptionSpec LOG = durable("log", "t");

  @Test
  void powerIsCutMidWriteAndDamageIsSetAsideAndReported() {
    Pair.run(
        (a, b, link) -> {
          a.send("q", numbered("message ", 200));
          a.send("later", numbered("synced ", 1));
          a.begin(
              done ->
                  a.queues()
                      .commit(
                          List.of(a.to("torn", App.persistent("x"))), List.of(), done, a.now()));
          a.node.powerCut();
          for (String file : a.node.disk().files().keySet()) {
            int at = new String(a.node.disk().read(file), ISO_8859_1).indexOf("message 77");
            if (at >= 0) {
              a.node.disk().flipBit(file, at, 0);
            }
          }
          a.node.start();
          assertThat(a.node.warnings()).singleElement().asString().contains("damage");
          assertThat(b.receive("q").consume(199))
              .isEqualTo(
                  numbered("message ", 200).stream().filter(it -> !it.endsWith(" 77")).toList());
        });
  }

  @Test
  void aNodeRestartsUnderItsOldNameWithAWipedDiskAndIsNoDuplicate() {
    Pair.run(
        (a, b, link) -> {
          Reader subscriber = b.subscribe(LOG);
          Reader worker = b.receive("q");
          for (String life : List.of("first", "second", "third")) {
            Duration began = a.sim.now();
            a.publish("t", numbered(life, 5));
            a.send("q", numbered(life, 5));
            assertThat(subscriber.consume(5)).isEqualTo(numbered(life, 5));
            assertThat(worker.consume(5)).isEqualTo(numbered(life, 5));
            assertThat(a.sim.now().minus(began)).isLessThan(seconds(3));
            a.node.crash();
            a.node.disk().wipe();
            a.node.start();
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void twoLiveNodesShareAClonedDiskAndTheirMessagesNeverMix(boolean machinesLookAlike) {
    Seeded.run(
        2,
        (sim, load) -> {
          App base = new App(sim, "base");
          App one = new App(sim, "one");
          App other = new App(sim, "other");
          sim.chain(List.of(one.node, base.node, other.node));
          Reader subscriber = base.subscribe(LOG);
          Reader worker = base.receive("q");
          one.publish("t", numbered("image", 3));
          subscriber.consume(3);
          one.exit();
          other.node.crash();
          other.node.cloneFrom(one.node, machinesLookAlike);
          one.node.start();
          other.node.start();
          sim.runFor(seconds(machinesLookAlike ? 10 : 0));
          for (App app : List.of(one, other)) {
            app.publish("t", numbered(app.node.name(), 50));
            app.send("q", numbered(app.node.name(), 50));
          }
          List<String> all =
              Stream.of("one", "other").flatMap(it -> numbered(it, 50).stream()).toList();
          assertThat(subscriber.consume(100)).containsExactlyInAnyOrderElementsOf(all);
          assertThat(worker.consume(100)).containsExactlyInAnyOrderElementsOf(all);
          assertThat(sim.allNodes().stream().map(SimNode::warnings).flatMap(List::stream))
              .anyMatch(it -> it.contains("cop"));
        });
  }

  @Test
  void aSiteIsOfflineForADayAndItsBacklogIsForwardedWhole() {
    Seeded.run(
        1,
        (sim, load) -> {
          App site = new App(sim, "site");
          App office = new App(sim, "office");
          var link = sim.link(site.node, office.node).loss(0.05);
          Reader subscriber = office.subscribe(LOG);
          link.cut();
          for (int hour = 0; hour < 25; hour++) {
            site.publish("t", numbered(hour + ":", 100));
            site.send("q", numbered(hour + ":", 100));
            sim.runFor(Duration.ofHours(1));
          }
          link.heal();
          Reader worker = office.receive("q");
          for (int hour = 0; hour < 25; hour++) {
            assertThat(subscriber.consume(100)).isEqualTo(numbered(hour + ":", 100));
            assertThat(worker.consume(100)).isEqualTo(numbered(hour + ":", 100));
          }
          site.awaitEmpty();
        });
  }
}
