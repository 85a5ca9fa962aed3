package io.dunlin.fuzz;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.dunlin.core.MemoryDisk;
import io.dunlin.core.store.Disk;
import io.dunlin.core.store.LogJournal;
import io.dunlin.core.store.RecordKind;
import io.dunlin.core.store.StoreException;
import io.dunlin.core.wire.WireWriter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The stores of nodes that were killed in mid-story, changed and then opened. */
final class StoreTargets {
  private static final List<Integer> KINDS =
      Arrays.stream(RecordKind.values()).map(RecordKind::code).toList();
  private static final int BYTES = 0;
  private static final int NAME = 1;

  private static List<Disk> killed;

  private StoreTargets() {}

  /** Damage to a log never stops a node, but files with impossible names may be refused. */
  static void log(byte[] input) {
    Edits edits = new Edits(input, List.of(BYTES, NAME));
    UnaryOperator<String> rename = name -> withOtherDigits(name, edits);
    List<Disk> disks =
        killed().stream().map(disk -> copy(disk, rename, log -> edits.apply(BYTES, log))).toList();
    reopen(disks);
  }

  /** Records that are wrong under a sound checksum, as another version's fault might leave. */
  static void records(byte[] input) {
    Edits edits = new Edits(input, KINDS);
    List<Disk> disks = killed().stream().map(disk -> copy(disk, name -> name, log -> log)).toList();
    for (Disk disk : disks) {
      LogJournal journal = new LogJournal(disk, 0, warning -> {});
      for (RecordKind kind : RecordKind.values()) {
        Map<Long, byte[]> records = new LinkedHashMap<>();
        journal.replay(kind, (id, record) -> records.put(id, record.raw(record.remaining())));
        records.forEach(
            (id, record) -> {
              byte[] edited = edits.apply(kind.code(), record);
              if (!Arrays.equals(edited, record)) {
                journal.replace(id, kind, new WireWriter().raw(edited));
              }
            });
      }
      journal.leave();
      for (int turn = 0; turn < 100 && !journal.isSettled(); turn++) {
        journal.flush(0);
        journal.runSynced(0);
      }
    }
    reopen(disks);
  }

  private static void reopen(List<Disk> disks) {
    Story story;
    try {
      story = new Story(1, disks);
    } catch (StoreException refused) {
      return;
    }
    story.play(Story.BEATS / 3);
  }

  private static List<Disk> killed() {
    if (killed == null) {
      Story story = new Story();
      story.play(Story.BEATS / 2);
      killed = story.disks;
    }
    return killed;
  }

  private static String withOtherDigits(String name, Edits edits) {
    byte[] original = name.getBytes(US_ASCII);
    byte[] edited = Arrays.copyOf(edits.apply(NAME, original), original.length);
    StringBuilder changed = new StringBuilder(name);
    for (int i = 0; i < original.length; i++) {
      if (edited[i] != original[i]) {
        changed.setCharAt(i, Character.forDigit(edited[i] & 15, 16));
        break;
      }
    }
    return changed.toString();
  }

  private static Disk copy(Disk disk, UnaryOperator<String> rename, UnaryOperator<byte[]> change) {
    Disk copy = new MemoryDisk();
    disk.list()
        .forEach(
            (name, length) -> {
              byte[] original = new byte[length.intValue()];
              disk.read(name, 0, original, 0, original.length);
              byte[] bytes = change.apply(original);
              String newName = rename.apply(name);
              copy.start(List.of(new Disk.Create(newName, bytes.length)));
              copy.write(newName, 0, bytes, 0, bytes.length);
            });
    return copy;
  }
}
