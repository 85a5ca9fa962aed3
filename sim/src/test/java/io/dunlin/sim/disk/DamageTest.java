package io.dunlin.sim.disk;

import static io.dunlin.core.store.RecordKind.MESSAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.core.store.StoreException;
import io.dunlin.sim.disk.Rig.Content;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Harm to synced bytes costs the records that lay there, and is reported once. */
class DamageTest {
  private static final int HEADER_BYTES = 24;

  /** Where a record's frame lies in the log. */
  private record Place(long from, long to, Content content) {}

  @Test
  void everyIntactRecordSurvivesAnyDamage() {
    Rig.forSeeds(
        150,
        rig -> {
          NavigableMap<Long, Place> places = fill(rig);
          long lastId = places.lastKey();
          long end = places.lastEntry().getValue().to();
          for (int left = 1 + rig.random.nextInt(3); left > 0; left--) {
            harm(rig, end, places);
          }
          Map<Long, Content> intact = new TreeMap<>();
          places.forEach((id, place) -> intact.put(id, place.content()));

          assertThat(rig.open().contents()).isEqualTo(intact);
          assertThat(rig.journal.wasDamaged()).isTrue();
          assertThat(rig.warnings).isNotEmpty().allMatch(line -> line.contains("is damaged"));
          byte[] later = rig.bytes(100);
          assertThat(rig.journal.reserve(later.length)).isTrue();
          long id = rig.put(MESSAGE, later);
          assertThat(id).isGreaterThan(lastId);
          intact.put(id, Content.of(MESSAGE, later));
          rig.sync();
          rig.cutPower();

          rig.warnings.clear();
          assertThat(rig.open().contents()).isEqualTo(intact);
          assertThat(rig.warnings).isEmpty();
          assertThat(rig.journal.wasDamaged()).isFalse();
        });
  }

  /** Stores records, alone and in batches, and then stops in one way or another. */
  private static NavigableMap<Long, Place> fill(Rig rig) {
    rig.open();
    NavigableMap<Long, Place> places = new TreeMap<>();
    long[] head = {0};
    int largest = 1 << rig.random.nextInt(4, 16);
    Runnable putOne =
        () -> {
          byte[] bytes = rig.bytes(1 + rig.random.nextInt(largest));
          // Otherwise a cut could take only zeros, and leave a record both whole and not.
          bytes[bytes.length - 1] |= 1;
          long from = head[0];
          head[0] += HEADER_BYTES + bytes.length;
          places.put(rig.put(MESSAGE, bytes), new Place(from, head[0], Content.of(MESSAGE, bytes)));
        };
    for (int left = 1 + rig.random.nextInt(60); left > 0; left--) {
      if (rig.random.nextInt(4) == 0) {
        rig.journal.atomically(() -> List.of(putOne, putOne, putOne).forEach(Runnable::run));
        head[0] += HEADER_BYTES;
      } else {
        putOne.run();
      }
      if (rig.random.nextInt(5) == 0) {
        rig.sync();
      }
    }
    rig.sync();
    rig.runFor(Duration.ofMillis(300));
    rig.kill();
    return places;
  }

  /** Harms some bytes before the end of the last record, and forgets the records that they hit. */
  private static void harm(Rig rig, long end, Map<Long, Place> places) {
    List<String> files =
        rig.files("log-").stream()
            .filter(name -> start(name) < end && rig.disk.files().get(name) > 0)
            .toList();
    if (files.isEmpty()) {
      return;
    }
    String file = files.get(rig.random.nextInt(files.size()));
    byte[] before = rig.disk.read(file);
    int offset = rig.random.nextInt((int) Math.min(before.length, end - start(file)));
    int length = 1 + rig.random.nextInt(Math.min(before.length - offset, 5000));
    switch (rig.random.nextInt(5)) {
      case 0 -> rig.disk.corrupt(file, offset, rig.bytes(length));
      case 1 -> rig.disk.corrupt(file, offset, new byte[length]);
      case 2 -> rig.disk.truncate(file, offset);
      case 3 -> rig.disk.delete(file);
      default -> {}
    }
    byte[] after = rig.disk.files().containsKey(file) ? rig.disk.read(file) : new byte[0];
    if (after.length > offset && after[offset] == before[offset]) {
      rig.disk.flipBit(file, offset, rig.random.nextInt(8));
      after = rig.disk.read(file);
    }
    byte[] now = Arrays.copyOf(after, before.length);
    places
        .values()
        .removeIf(
            place -> {
              int from = (int) Math.max(0, place.from() - start(file));
              int to = (int) Math.min(before.length, place.to() - start(file));
              return from < to && !Arrays.equals(before, from, to, now, from, to);
            });
  }

  private static long start(String file) {
    return Long.parseLong(file.substring(21, 37), 16);
  }

  @Test
  void theReportNamesThePlaceAndTheBytesAreKeptAside() {
    Rig rig = threeRecords();
    rig.leave();
    String file = rig.files("log-").get(0);
    rig.disk.flipBit(file, 200, 0);
    byte[] damaged = Arrays.copyOfRange(rig.disk.read(file), 124, 248);

    assertThat(rig.open().contents()).containsOnlyKeys(1L, 3L);
    String copy = rig.files("damaged-").get(0);
    assertThat(rig.warnings)
        .singleElement()
        .asString()
        .contains(file, "124 unreadable bytes at offset 124", copy);
    assertThat(rig.disk.read(copy)).isEqualTo(damaged);
  }

  @Test
  void scatteredDamageMakesOneReportForEachFile() {
    Rig rig = new Rig(1).open();
    for (int i = 0; i < 200; i++) {
      rig.put(MESSAGE, rig.bytes(100));
    }
    rig.leave();
    for (int i = 0; i < 200; i += 2) {
      rig.disk.flipBit(rig.files("log-").get(0), 124 * i + i % 124, 0);
    }

    assertThat(rig.open().contents()).hasSize(100);
    assertThat(rig.warnings).singleElement().asString().contains("92 more");
    assertThat(rig.files("damaged-")).hasSize(1);
  }

  @Test
  void laterFramesShowDamageForWhatItIsEvenWithNoBookmark() {
    Rig rig = threeRecords();
    rig.kill();
    assertThat(rig.files("state-")).isEmpty();
    rig.disk.flipBit(rig.files("log-").get(0), 130, 0);

    assertThat(rig.open().contents()).containsOnlyKeys(1L, 3L);
    assertThat(rig.journal.wasDamaged()).isTrue();
  }

  @Test
  void aLogInsideAMessageIsNotTakenForTheLog() {
    Rig rig = threeRecords();
    byte[] ownLog = Arrays.copyOf(rig.disk.read(rig.files("log-").get(0)), 3 * 124);
    rig.journal.free(1);
    rig.put(MESSAGE, ownLog);
    long last = rig.put(MESSAGE, rig.bytes(100));
    rig.leave();
    rig.disk.flipBit(rig.files("log-").get(0), 3 * 124 + HEADER_BYTES + 1, 0);

    assertThat(rig.open().contents()).containsOnlyKeys(2L, 3L, last);
  }

  @Test
  void whatFollowedATearNeverComesBack() {
    Rig rig = threeRecords();
    for (int i = 0; i < 3; i++) {
      rig.put(MESSAGE, rig.bytes(100));
    }
    rig.runFor(Duration.ofMillis(50));
    rig.kill();
    rig.disk.corrupt(rig.files("log-").get(0), 3 * 124, new byte[124]);

    assertThat(rig.open().contents()).containsOnlyKeys(1L, 2L, 3L);
    // This fills the hole exactly, so the stale frames would follow on from it.
    long id = rig.put(MESSAGE, rig.bytes(100));
    rig.sync();
    rig.cutPower();
    assertThat(rig.open().contents()).containsOnlyKeys(1L, 2L, 3L, id);
    assertThat(rig.warnings).isEmpty();
  }

  @Test
  void damageWhileOpenIsReportedOnceAndDoesNotPinItsFile() {
    Rig rig = threeRecords();
    rig.leave();
    String file = rig.files("log-").get(0);
    rig.open().disk.flipBit(file, 200, 0);

    assertThat(rig.journal.read(2)).isNull();
    assertThat(rig.journal.read(2)).isNull();
    assertThat(rig.journal.size(2)).isEqualTo(100);
    rig.sync();
    rig.sync();
    rig.cutPower();
    rig.open().disk.flipBit(file, 300, 0);
    assertThat(rig.warnings).hasSize(1);

    for (int i = 0; i < 1000; i++) {
      rig.journal.free(rig.put(MESSAGE, rig.bytes(1000)));
    }
    rig.await("compaction", () -> !rig.files("log-").contains(file));
    assertThat(rig.contents()).containsOnlyKeys(1L);
    assertThat(rig.warnings).hasSize(2);
  }

  @Test
  void aLostBookmarkLosesNoRecord() {
    Rig rig = threeRecords();
    for (int i = 0; i < 1000; i++) {
      rig.journal.free(rig.put(MESSAGE, rig.bytes(1000)));
    }
    rig.leave();
    rig.disk.delete(rig.files("state-").get(0));

    assertThat(rig.open().contents()).containsOnlyKeys(1L, 2L, 3L);
    assertThat(rig.warnings).singleElement().asString().contains("state file is missing");
    assertThat(rig.put(MESSAGE, new byte[1])).isGreaterThan(1003);
    rig.leave();
    assertThat(rig.open().journal.wasDamaged()).isFalse();
  }

  @Test
  void aStoreOfAnotherVersionIsRefusedUntouched() {
    Rig rig = threeRecords();
    rig.leave();
    String file = rig.files("state-").get(0);
    rig.disk.rename(file, file.replace(".v1", ".v2"));
    Map<String, Long> before = rig.disk.files();

    rig.disk.dieAfter(0);
    assertThatThrownBy(rig::open)
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("version 2")
        .hasMessageContaining("upgrade Dunlin");
    assertThat(rig.disk.files()).isEqualTo(before);
  }

  /** Three frames of 124 bytes, each synced before the next. */
  private static Rig threeRecords() {
    Rig rig = new Rig(1).open();
    for (int i = 0; i < 3; i++) {
      rig.put(MESSAGE, rig.bytes(100));
      rig.sync();
    }
    return rig;
  }
}
