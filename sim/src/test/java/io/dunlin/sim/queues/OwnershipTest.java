package io.dunlin.sim.queues;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static io.dunlin.sim.queues.App.numbered;
import static io.dunlin.sim.queues.App.persistent;
import static io.dunlin.sim.queues.App.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.queue.InDoubt;
import io.dunlin.core.queue.Lease;
import io.dunlin.core.queue.Outcome;
import io.dunlin.core.queue.Outcome.Status;
import io.dunlin.sim.protocol.Seeded;
import io.dunlin.sim.queues.App.Reader;
import io.dunlin.sim.wired.Link;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Leases, transactions and hand-overs through crashes, exits and partitions. */
class OwnershipTest {
  @Test
  void aDeadConsumersMessageComesAgainFlaggedAndNeverBecomesADeadLetter() {
    Pair.run(
        (a, b, link) -> {
          a.send("q", List.of("m"));
          for (int attempt = 1; attempt <= 12; attempt++) {
            assertThat(b.receive("q").take().deliveryCount()).isEqualTo(attempt);
            b.node.restart();
          }
        });
  }

  @Test
  void aLeaseOutlastsItsOwnersPowerCut() {
    Pair.run(
        (a, b, link) -> {
          a.send("q", List.of("held", "acknowledged", "waiting"));
          Reader reader = b.receive("q");
          Lease held = reader.take();
          reader.consume(1);
          a.node.powerCut();
          a.node.start();
          Reader rival = a.receive("q");
          b.run(() -> reader.receiver.close(b.now()));
          assertThat(text(rival.take())).isEqualTo("waiting");
          rival.expectNothing();
          assertThat(b.commit(List.of(), held)).isEqualTo(Outcome.DONE);
        });
  }

  @Test
  void onlyTheLatestLeaseCanBeAcknowledged() {
    Pair.run(
        (a, b, link) -> {
          a.send("q", List.of("m"));
          Lease first = b.receive("q").take();
          link.cut();
          Lease second = a.receive("q").take();
          assertThat(second.deliveryCount()).isEqualTo(2);
          link.heal();
          assertThat(b.commit(List.of(b.to("out", persistent("x"))), first).status())
              .isEqualTo(Status.REFUSED);
          assertThat(b.stored()).isZero();
          assertThat(a.commit(List.of(), second)).isEqualTo(Outcome.DONE);
        });
  }

  @Test
  void anUnansweredAcknowledgementIsUnknownAndStillArrives() {
    Pair.run(
        (a, b, link) -> {
          a.send("q", List.of("m"));
          Reader reader = b.receive("q");
          Lease lease = reader.take();
          link.cut();
          assertThat(b.commit(List.of(), lease).status()).isEqualTo(Status.UNKNOWN);
          a.sim.runFor(seconds(200));
          link.heal();
          reader.expectNothing();
          assertThat(a.stored()).isZero();
        });
  }

  @Test
  void aTransactionOverTwoOwnersIsWholeWheneverThePowerFails() {
    for (int millis = 0; millis < 24; millis++) {
      for (int victim = 0; victim < 2; victim++) {
        transactWithPowerCut(millis, victim);
      }
    }
  }

  private static void transactWithPowerCut(int millis, int victim) {
    Seeded.run(
        1,
        (sim, load) -> {
          List<App> apps = List.of(new App(sim, "worker"), new App(sim, "a"), new App(sim, "b"));
          App worker = apps.get(0);
          sim.lan(apps.stream().map(app -> app.node).toList()).delay(ms(2));
          apps.forEach(app -> app.send("in", List.of(app.node.name())));
          Reader reader = worker.receive("in");
          List<Lease> leases = List.of(reader.take(), reader.take(), reader.take());
          worker.run(() -> reader.receiver.close(worker.now()));
          List<Outcome> outcome =
              worker.begin(
                  done ->
                      worker
                          .queues()
                          .commit(
                              List.of(worker.to("out", persistent("x"))),
                              leases,
                              done,
                              worker.now()));
          sim.runFor(ms(millis));
          apps.get(victim).node.powerCut();
          apps.get(victim).node.start();
          sim.runFor(seconds(20));
          boolean committed = !worker.browse("out", "").isEmpty();
          assertThat(worker.browse("in", "")).hasSize(committed ? 0 : 3);
          outcome.forEach(it -> assertThat(it.isDone()).isEqualTo(committed));
          apps.forEach(app -> assertThat(app.queues().inDoubt()).isEmpty());
        });
  }

  @Test
  void aPreparedMessageWaitsForItsVerdictOrAnOperator() {
    Pair.run(
        (a, b, link) -> {
          a.send("q", List.of("m"));
          Lease lease = b.receive("q").take();
          b.begin(
              done ->
                  b.queues()
                      .commit(
                          List.of(b.to("out", persistent("x"))), List.of(lease), done, b.now()));
          a.sim.await("a vote", () -> !a.queues().inDoubt().isEmpty(), seconds(1));
          b.node.crash();
          a.sim.runFor(seconds(4000));
          a.node.restart();
          Reader reader = a.receive("q");
          reader.expectNothing();
          InDoubt doubt = a.queues().inDoubt().get(0);
          assertThat(doubt.awaited()).isEqualTo("b");
          assertThat(a.call(() -> a.queues().resolve(doubt.id(), false, a.now()))).isTrue();
          assertThat(reader.take().deliveryCount()).isEqualTo(2);
        });
  }

  @Test
  void aLeavingOwnerGivesTheWorkerItsMessageAndKeepsTheRest() {
    Pair.run(
        (a, b, link) -> {
          a.send("q", numbered("m", 10));
          Reader reader = b.receive("q");
          reader.consume(4);
          Lease working = reader.take();
          assertThat(a.exit()).isEqualTo(5);
          assertThat(b.commit(List.of(b.to("out", persistent("x"))), working))
              .isEqualTo(Outcome.DONE);
          reader.expectNothing();
          a.node.start();
          assertThat(reader.consume(5)).isEqualTo(numbered("m", 10).subList(5, 10));
        });
  }

  @Test
  void aHandOverLeavesOneOwnerWheneverThePowerFails() {
    for (int millis = 0; millis < 200; millis += 7) {
      for (int victim = 0; victim < 2; victim++) {
        handOverWithPowerCut(millis, victim);
      }
    }
  }

  private static void handOverWithPowerCut(int millis, int victim) {
    Seeded.run(
        1,
        (sim, load) -> {
          List<App> apps = List.of(new App(sim, "sender"), new App(sim, "keeper", App.KEEPER));
          App sender = apps.get(0);
          sim.link(sender.node, apps.get(1).node).delay(ms(3));
          sender.send("q", numbered("m", 600));
          sim.runFor(seconds(3));
          sender.run(() -> sender.queues().windUp(sender.now()));
          sim.runFor(ms(millis));
          apps.get(victim).node.powerCut();
          apps.get(victim).node.start();
          sim.runFor(seconds(30));
          sender.node.restart();
          assertThat(sender.exit()).isZero();
          assertThat(apps.get(1).browse("q", "")).isEqualTo(numbered("m", 600));
        });
  }

  @Test
  void aKeeperWithNoRoomRefusesAndTheSenderKeepsItsMessages() {
    Seeded.run(
        1,
        (sim, load) -> {
          App sender = new App(sim, "sender");
          App keeper = new App(sim, "keeper", App.settings(true, 100, 0));
          Link link = sim.link(sender.node, keeper.node);
          sender.send("q", numbered("m", 50));
          assertThat(sender.exit()).isEqualTo(50);
          link.cut();
          sender.node.start();
          assertThat(sender.receive("q").consume(50)).isEqualTo(numbered("m", 50));
        });
  }

  @Test
  void nonPersistentMessagesOutlastACleanExitButNotACrash() {
    Pair.run(
        (a, b, link) -> {
          a.send(a.to("q", Envelope.encodeText("fleeting")), a.to("q", persistent("lasting")));
          a.exit();
          a.node.start();
          a.sim.runFor(seconds(2));
          assertThat(b.browse("q", "")).containsExactly("fleeting", "lasting");
          a.node.restart();
          List<String> left = new ArrayList<>(a.browse("q", ""));
          assertThat(left).containsExactly("lasting");
        });
  }

  @Test
  void ageOutlastsARestartAndIsInQuestionAfterAReboot() {
    Pair.run(
        (a, b, link) -> {
          a.send(
              a.to("q", persistent("short"), 4, 20_000), a.to("q", persistent("long"), 4, 900_000));
          a.node.crash();
          a.sim.runFor(seconds(30));
          a.node.start();
          assertThat(a.browse("q", "")).containsExactly("long");
          a.node.powerCut();
          a.node.start();
          b.receive("q").expectNothing();
          assertThat(b.receive("DLQ.q").consume(1)).containsExactly("long");
          assertThat(a.node.warnings()).anyMatch(it -> it.contains("reboot"));
        });
  }
}
