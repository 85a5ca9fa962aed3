package io.dunlin.sim.disk;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.store.LogJournal;
import io.dunlin.core.store.RecordKind;
import io.dunlin.core.wire.WireWriter;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import java.time.Duration;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** A disk under a whole node. */
class NodeDiskTest {
  @Test
  void aKillKeepsWhatWasWrittenAndAPowerCutMayNot() {
    Set<Integer> afterKill = new TreeSet<>();
    Set<Integer> afterCut = new TreeSet<>();
    Rig.forSeeds(
        30,
        rig -> {
          rig.open().journal.reserve(1);
          for (int i = 0; i < 10; i++) {
            rig.put(RecordKind.MESSAGE, rig.bytes(1000));
          }
          rig.runFor(Duration.ofMillis(50));
          boolean cut = rig.random.nextBoolean();
          if (cut) {
            rig.cutPower();
          } else {
            rig.kill();
          }
          (cut ? afterCut : afterKill).add(rig.open().contents().size());
        });
    assertThat(afterKill).containsExactly(10);
    assertThat(afterCut).contains(0).hasSizeGreaterThan(2);
  }

  @Test
  void aNodeDoesNotLeaveBeforeItsWritesAreSynced() {
    Simulation sim = new Simulation(1);
    SimNode node = sim.node("rover");
    SimDisk slow = new SimDisk(sim.loop(), new SplittableRandom(1));
    slow.syncTime(Duration.ofSeconds(4), Duration.ofSeconds(4));
    LogJournal journal = node.engine().openJournal(slow.mount("slow", () -> node.run(e -> {})));
    long id = journal.put(RecordKind.MESSAGE, new WireWriter().u8(1));
    node.leave();

    assertThat(sim.await("the exit", () -> !node.isUp(), Duration.ofMinutes(1)))
        .isGreaterThan(Duration.ofSeconds(4));
    slow.cutPower();
    LogJournal reopened = new LogJournal(slow.mount("slow", () -> {}), 0, warning -> {});
    assertThat(reopened.read(id).u8()).isEqualTo(1);
  }
}
