package io.dunlin.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.MemoryDisk;
import io.dunlin.core.wire.WireWriter;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

/** Version 1 of the store, written out from {@code docs/store-format.md} with none of its code. */
class StoreFormatTest {
  private static final long SALT = 0x0123456789abcdefL;

  private final MemoryDisk disk = new MemoryDisk();
  private final List<String> warnings = new ArrayList<>();

  @Test
  void theJournalWritesWhatThePageSays() {
    LogJournal journal = new LogJournal(disk, SALT, warnings::add);
    long id = journal.put(RecordKind.MESSAGE, new WireWriter().raw(text("first")));
    journal.atomically(
        () -> {
          journal.put(RecordKind.MARK, new WireWriter().raw(text("second")));
          journal.free(id);
        });
    journal.leave();
    for (long now = 0; now < 100 && !journal.isSettled(); now++) {
      journal.flush(now * 1_000_000);
    }

    byte[] expected =
        new Log(0)
            .frame(1, 2, 1, text("first"))
            .frame(0x81, 4, 2, text("second"))
            .frame(0x82, 0, 1, text(""))
            .frame(3, 0, 0, text(""))
            .bytes(128 << 10);
    assertThat(disk.list()).containsOnlyKeys(logName(0), stateName(0, 107, 3));
    byte[] written = new byte[expected.length];
    disk.read(logName(0), 0, written, 0, written.length);
    assertThat(written).isEqualTo(expected);
  }

  @Test
  void theJournalReadsWhatThePageSays() {
    Log older = new Log(1000).frame(1, 2, 6, text("before the tail"));
    long tail = older.position();
    older.frame(1, 2, 7, text("replaced")).frame(1, 2, 8, text("freed"));
    long damaged = older.position();
    older.frame(0, 0, 0, text("no such type"));
    byte[] range = ByteBuffer.allocate(16).putLong(damaged).putLong(older.position()).array();
    older.frame(5, 0, 8, range).frame(4, 0, 0, ByteBuffer.allocate(8).putLong(2000).array());
    Log newer = new Log(2000).frame(0x81, 2, 7, text("kept")).frame(0x82, 0, 8, text(""));
    long synced = newer.frame(3, 0, 0, text("")).position();
    newer.frame(0x81, 2, 9, text("never committed"));
    create(logName(1000), older.bytes(1000));
    create(logName(2000), newer.bytes(1000));
    create(stateName(tail, synced, 20), new byte[0]);

    LogJournal journal = new LogJournal(disk, 0, warnings::add);
    Map<Long, String> found = new TreeMap<>();
    journal.replay(
        RecordKind.MESSAGE,
        (id, record) -> found.put(id, new String(record.raw(record.remaining()), UTF_8)));
    assertThat(found).containsExactly(Map.entry(7L, "kept"));
    assertThat(warnings).isEmpty();
    assertThat(journal.put(RecordKind.MARK, new WireWriter())).isEqualTo(20);
  }

  private void create(String file, byte[] bytes) {
    disk.start(List.of(new Disk.Create(file, bytes.length)));
    disk.write(file, 0, bytes, 0, bytes.length);
  }

  private static String logName(long start) {
    return "log-%016x-%016x.v1".formatted(SALT, start);
  }

  private static String stateName(long tail, long synced, long nextId) {
    return "state-%016x-%016x-%016x-%016x.v1".formatted(SALT, tail, synced, nextId);
  }

  private static byte[] text(String text) {
    return text.getBytes(UTF_8);
  }

  /** Frames that were all written with the log synced up to the first of them. */
  private static final class Log {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final long start;

    Log(long start) {
      this.start = start;
    }

    long position() {
      return start + out.size();
    }

    Log frame(int type, int kind, int id, byte[] body) {
      ByteBuffer fields = ByteBuffer.allocate(20).put((byte) type).put((byte) kind);
      fields.putShort((short) 0).putInt(id).putInt(body.length).putInt(out.size());
      fields.putInt(crc(body));
      long z = SALT + position();
      z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
      z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
      z ^= z >>> 31;
      out.writeBytes(ByteBuffer.allocate(4).putInt(crc(fields.array()) ^ (int) z).array());
      out.writeBytes(fields.array());
      out.writeBytes(body);
      return this;
    }

    byte[] bytes(int length) {
      return ByteBuffer.allocate(length).put(out.toByteArray()).array();
    }

    private static int crc(byte[] bytes) {
      CRC32C crc = new CRC32C();
      crc.update(bytes);
      return (int) crc.getValue();
    }
  }
}
