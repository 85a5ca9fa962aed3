package io.dunlin.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Medium;
import io.dunlin.bench.testbed.NeedsNamespaces;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.Wiring;
import io.dunlin.node.MeshKey;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Real nodes wander on a lossy radio, send persistent messages, and are killed with SIGKILL. It
 * runs only when asked: {@code -Dsoak.seconds=1200}, with {@code -Dsoak.nodes} (30, at least 7) and
 * {@code -Dseed}.
 */
@NeedsNamespaces
@EnabledIfSystemProperty(named = "soak.seconds", matches = "\\d+")
class SoakTest {
  private static final int NODES = Integer.getInteger("soak.nodes", 30);
  private static final int SECONDS = Integer.getInteger("soak.seconds", 0);
  private static final long SEED = Long.getLong("seed", 1);
  private static final double LOSS = 0.2;
  private static final int MEAN_SECONDS_BETWEEN_KILLS = 15;
  private static final int MEAN_SECONDS_DOWN = 10;
  private static final int MEASUREMENTS = 20;
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final SplittableRandom random = new SplittableRandom(SEED);
  private final List<Member> members = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();
  private int kills;

  @Test
  void nothingIsLostAndNothingGrows(Testbed testbed) throws InterruptedException {
    System.out.printf("-Dsoak.nodes=%d -Dsoak.seconds=%d -Dseed=%d%n", NODES, SECONDS, SEED);
    Field field = deploy(testbed);
    // The subscriptions now exist, so each is owed every message.
    members.forEach(member -> member.life().writeLine(Rover.SEND));
    roam(field);
    long calmNanos = System.nanoTime();
    Ledger ledger = settle(field);
    System.out.printf(
        "%d kills and %d link changes; %d deliveries owed, %d missing %d s into the calm, %d"
            + " repeated%n",
        kills,
        field.linkChanges(),
        ledger.all(Ledger.SENT).size(),
        ledger.missing().size(),
        Duration.ofNanos(System.nanoTime() - calmNanos).toSeconds(),
        ledger.repeats());
    faults.addAll(ledger.faults());
    members.forEach(this::check);
    if (Usage.meanHeapHasGrown(
        members.stream().filter(Member::isSpared).map(Member::usage).toList())) {
      faults.add("the mean heap has grown");
    }
    assertThat(faults).isEmpty();
    assertThat(ledger.all(Ledger.ACKNOWLEDGED)).isNotEmpty();
  }

  private Field deploy(Testbed testbed) {
    List<Host> hosts = IntStream.range(0, NODES).mapToObj(i -> testbed.host("n" + i)).toList();
    Medium radio = testbed.radio(Wiring.IPV4, hosts);
    radio.loss(LOSS);
    Path folder = testbed.folder();
    Path key = folder.resolve("mesh.key");
    MeshKey.generate(key);
    String url =
        "dunlin://soak?local=false&interface=%s&key-file=%s&data-dir=%s"
            .formatted(radio.interfaceName(), key, folder);
    Field field = new Field(hosts, radio, random.split());
    hosts.forEach(host -> members.add(new Member(host, members.size(), url)));
    members.forEach(member -> member.start(random.nextLong()));
    members.forEach(member -> member.life().out().await(Rover.READY, PATIENCE));
    return field;
  }

  private void roam(Field field) throws InterruptedException {
    List<Member> mortals = members.stream().filter(member -> !member.isSpared()).toList();
    long startNanos = System.nanoTime();
    int movedAt = 0;
    for (int second = 1; second <= SECONDS; second++) {
      long spareMillis = second * 1_000L - (System.nanoTime() - startNanos) / 1_000_000;
      // Changing links takes time, so on a busy machine several seconds' motion is made at once.
      if (spareMillis > 0) {
        Thread.sleep(spareMillis);
        field.move(second - movedAt);
        movedAt = second;
      }
      for (Member member : members) {
        if (member.isRunning() && !member.life().isAlive()) {
          faults.add(member + " ended by itself\n" + member.life().log());
          member.kill();
        } else if (!member.isRunning() && random.nextInt(MEAN_SECONDS_DOWN) == 0) {
          revive(member);
        }
      }
      Member victim = mortals.get(random.nextInt(mortals.size()));
      if (random.nextInt(MEAN_SECONDS_BETWEEN_KILLS) == 0 && victim.isRunning()) {
        victim.kill();
        kills++;
      }
      if (second % Math.max(1, SECONDS / MEASUREMENTS) == 0) {
        members.stream()
            .filter(Member::isRunning)
            .forEach(member -> member.life().writeLine(Rover.MEASURE));
        Ledger ledger = ledger();
        System.out.printf(
            "%5d s: %d owed, %d on their way%n",
            second, ledger.all(Ledger.SENT).size(), ledger.missing().size());
      }
    }
  }

  private void revive(Member member) {
    member.start(random.nextLong());
    member.life().writeLine(Rover.SEND);
  }

  /** Ends the kills, the motion and the partitions, but not the loss. */
  private Ledger settle(Field field) throws InterruptedException {
    members.stream().filter(member -> !member.isRunning()).forEach(this::revive);
    members.forEach(member -> member.life().writeLine(Rover.STOP_SENDING));
    field.join();
    members.forEach(member -> member.life().out().await(Rover.QUIET, PATIENCE));
    long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
    while (!ledger().missing().isEmpty() && System.nanoTime() < deadlineNanos) {
      Thread.sleep(1_000);
    }
    return ledger();
  }

  private void check(Member member) {
    member
        .log()
        .filter(line -> line.contains("ERROR") || line.contains("Exception"))
        .forEach(line -> faults.add(member + " logged " + line));
    if (member.isSpared()) {
      List<Usage> life = member.usage();
      System.out.printf("%s: %s, then %s%n", member, Usage.early(life), Usage.late(life));
      Usage.growth(life).forEach(what -> faults.add(member + " has grown in " + what));
    }
  }

  private Ledger ledger() {
    return new Ledger(members.stream().flatMap(Member::output));
  }
}
