package io.dunlin.sim.disk;

import static io.dunlin.core.store.RecordKind.MESSAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When a journal writes, syncs and answers. */
class JournalTest {
  private final Rig rig = new Rig(1).open();

  @Test
  void changesThatNobodyWaitsForAreWrittenSoonAndSyncedWithinASecondOrSo() {
    long written = rig.put(MESSAGE, rig.bytes(10));
    rig.runFor(Duration.ofMillis(50));
    assertThat(rig.disk.syncs()).isZero();
    rig.kill();
    assertThat(rig.open().contents()).containsOnlyKeys(written);

    rig.journal.free(written);
    rig.runFor(Duration.ofMillis(1100));
    assertThat(rig.journal.isSynced()).isTrue();
  }

  @Test
  void thoseWhoArriveDuringASyncShareTheNext() {
    rig.put(MESSAGE, rig.bytes(10));
    rig.sync();
    rig.disk.syncTime(Duration.ofMillis(10), Duration.ofMillis(10));
    long before = rig.disk.syncs();
    for (int i = 0; i < 16; i++) {
      rig.put(MESSAGE, rig.bytes(10));
      rig.journal.whenSynced(now -> {});
      rig.runFor(Duration.ofNanos(100_000));
    }
    rig.sync();
    assertThat(rig.disk.syncs() - before).isEqualTo(2);
  }

  @Test
  void actionsRunInTheOrderGiven() {
    List<String> ran = new ArrayList<>();
    rig.journal.inTurn(now -> ran.add("at once"), 0);
    rig.put(MESSAGE, rig.bytes(10));
    rig.journal.whenSynced(now -> ran.add("synced"));
    rig.journal.inTurn(now -> ran.add("in turn"), 0);
    assertThat(ran).containsExactly("at once");
    rig.sync();
    assertThat(ran).containsExactly("at once", "synced", "in turn");
  }

  @Test
  void aFailingDiskConfirmsNothingUntilItWorksAgain() {
    rig.put(MESSAGE, rig.bytes(10));
    rig.sync();
    rig.disk.failureRate(1);
    long id = rig.put(MESSAGE, rig.bytes(10));
    boolean[] confirmed = {false};
    rig.journal.whenSynced(now -> confirmed[0] = true);
    rig.runFor(Duration.ofSeconds(30));
    assertThat(confirmed[0]).isFalse();
    assertThat(rig.journal.reserve(1)).isFalse();
    assertThat(rig.warnings).singleElement().asString().contains("Input/output error");

    rig.disk.failureRate(0);
    rig.await("the retry", () -> confirmed[0]);
    assertThat(rig.journal.reserve(1)).isTrue();
    rig.cutPower();
    assertThat(rig.open().contents()).containsKey(id);
  }

  @Test
  void halfABatchIsNeverCommitted() {
    Runnable faulty =
        () -> {
          rig.put(MESSAGE, rig.bytes(10));
          throw new ArithmeticException();
        };
    assertThatThrownBy(() -> rig.journal.atomically(faulty))
        .isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> rig.put(MESSAGE, rig.bytes(10))).hasMessageContaining("cut a change");
    assertThatThrownBy(rig::sync).hasMessageContaining("cut a change");
  }
}
