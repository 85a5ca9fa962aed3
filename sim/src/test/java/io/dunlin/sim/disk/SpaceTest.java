package io.dunlin.sim.disk;

import static io.dunlin.core.store.RecordKind.IDENTITY;
import static io.dunlin.core.store.RecordKind.MARK;
import static io.dunlin.core.store.RecordKind.MESSAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.core.base.Nanos;
import io.dunlin.sim.disk.Rig.Content;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** How much of the disk a journal takes, and what it does when there is no more. */
class SpaceTest {
  @Test
  void aJournalThatStoresNothingTouchesNothing() {
    Rig rig = new Rig(1);
    rig.disk.dieAfter(0);
    rig.open().sync();
    assertThat(rig.journal.nextDeadline()).isEqualTo(Nanos.NEVER);
    rig.leave();
    assertThat(rig.disk.files()).isEmpty();
  }

  @Test
  void aFullDiskRefusesNewDataReopensDrainsAndRecovers() {
    Rig.forSeeds(
        12,
        rig -> {
          int size = 1 << rig.random.nextInt(3, 17);
          long capacity = rig.random.nextLong(1 << 20, 4 << 20);
          rig.disk.capacity(capacity);
          rig.open().put(IDENTITY, rig.bytes(16));
          List<Long> ids = fill(rig, size);
          assertThat(ids.size() * (size + 152L)).isGreaterThan(capacity / 3);
          rig.sync();
          Map<Long, Content> stored = rig.contents();
          rig.cutPower();

          // Another program may take each byte that the store gives back.
          rig.disk.capacity(rig.random.nextBoolean() ? 0 : capacity);
          assertThat(rig.open().contents()).isEqualTo(stored);
          if (rig.random.nextBoolean()) {
            Collections.shuffle(ids, new Random(rig.random.nextLong()));
          }
          drain(rig, ids);

          rig.disk.capacity(capacity);
          rig.runFor(Duration.ofSeconds(10));
          assertThat(fill(rig, size).size()).isGreaterThan(ids.size() * 2 / 3);
          assertThat(rig.warnings).isEmpty();
        });
  }

  @Test
  void aStuckBacklogAtTheStartOfAFullDiskDoesNotKeepTheRestFull() {
    Rig.forSeeds(
        5,
        rig -> {
          rig.disk.capacity(8 << 20);
          List<Long> ids = fill(rig.open(), 1000);
          int stuck = rig.random.nextInt(1, ids.size() / 2);
          for (int round = 0; round < 3; round++) {
            drain(rig, ids.subList(stuck, ids.size()));
            int freed = ids.size() - stuck;
            ids.subList(stuck, ids.size()).clear();
            ids.addAll(fill(rig, 1000));
            assertThat(ids.size() - stuck).isGreaterThan(freed * 2 / 3);
          }
        });
  }

  @Test
  void aSendSucceedsAsSoonAsTheBacklogIsConsumed() {
    Rig rig = new Rig(1);
    rig.disk.capacity(2 << 20);
    fill(rig.open(), 1000).forEach(rig.journal::free);
    assertThat(rig.journal.reserve(500_000)).isTrue();
  }

  @Test
  void aRefusedLargeRecordLeavesNoSpaceTaken() {
    Rig rig = new Rig(1);
    rig.disk.capacity(20 << 20);
    assertThat(rig.open().journal.reserve(30 << 20)).isFalse();
    assertThat(rig.disk.usedBytes()).isZero();
    assertThat(rig.journal.reserve(1000)).isTrue();
  }

  @Test
  void churnPastLongLivedRecordsStaysNearTwiceWhatIsLive() {
    Rig rig = new Rig(1).open();
    Queue<Long> passing = new ArrayDeque<>();
    byte[] body = rig.bytes(4000);
    long most = 0;
    for (int i = 0; i < 50_000; i++) {
      assertThat(rig.journal.reserve(body.length)).isTrue();
      long id = rig.put(MESSAGE, body);
      if (i % 50 != 0 && passing.add(id) && passing.size() > 500) {
        rig.journal.free(passing.remove());
      }
      if (i % 20 == 0) {
        rig.runFor(Duration.ofMillis(4));
        most = Math.max(most, rig.disk.usedBytes());
      }
    }
    assertThat(most).isLessThan(2 * 1500 * 4024 + (48 << 20));
    rig.runFor(Duration.ofSeconds(20));
    assertThat(rig.disk.usedBytes()).isLessThan(2 * 1500 * 4024 + (24 << 20));
    assertThat(rig.journal.nextDeadline()).isEqualTo(Nanos.NEVER);
    rig.cutPower();
    assertThat(rig.open().contents()).hasSize(1500);
  }

  @Test
  void aBatchOfLargeRecordsSpansFilesAndIsAllOrNothing() {
    Rig.forSeeds(
        4,
        rig -> {
          byte[] body = rig.bytes(11 << 20);
          assertThat(rig.open().journal.reserve(2L * body.length)).isTrue();
          Runnable batch =
              () -> {
                rig.put(MESSAGE, body);
                rig.put(MESSAGE, body);
              };
          rig.disk.dieAfter(rig.random.nextInt(1, 400));
          assertThatThrownBy(() -> rig.journal.atomically(batch)).isInstanceOf(SimDisk.Death.class);
          rig.cutPower();
          assertThat(rig.open().contents()).isEmpty();

          rig.journal.atomically(batch);
          rig.sync();
          rig.cutPower();
          Content content = Content.of(MESSAGE, body);
          assertThat(rig.open().contents().values()).containsExactly(content, content);
          assertThat(rig.warnings).isEmpty();
        });
  }

  private static List<Long> fill(Rig rig, int size) {
    List<Long> ids = new ArrayList<>();
    byte[] body = rig.bytes(size);
    while (rig.journal.reserve(size)) {
      ids.add(rig.put(MESSAGE, body));
      if (ids.size() % 50 == 0) {
        rig.sync();
      }
    }
    return ids;
  }

  /** Consumes as queues do, with a mark for each attempt. A sync that never ends fails the test. */
  private static void drain(Rig rig, List<Long> ids) {
    for (int i = 0; i < ids.size(); i++) {
      long id = ids.get(i);
      long mark = rig.put(MARK, new byte[12]);
      rig.journal.atomically(
          () -> {
            rig.journal.free(id);
            rig.journal.free(mark);
          });
      if (i % 20 == 0) {
        rig.sync();
      }
    }
    rig.sync();
  }
}
