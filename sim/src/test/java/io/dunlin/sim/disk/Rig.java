package io.dunlin.sim.disk;

import io.dunlin.core.store.Disk;
import io.dunlin.core.store.LogJournal;
import io.dunlin.core.store.RecordKind;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import io.dunlin.sim.time.EventLoop;
import io.dunlin.sim.time.NodeClock;
import io.dunlin.sim.time.Poller;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;

/** A journal alone on a simulated disk, polled as an engine would poll it. */
final class Rig {
  /** What a record holds, in brief. */
  record Content(RecordKind kind, int length, long checksum) {
    static Content of(RecordKind kind, byte[] bytes) {
      CRC32C checksum = new CRC32C();
      checksum.update(bytes);
      return new Content(kind, bytes.length, checksum.getValue());
    }

    static Content of(RecordKind kind, WireReader record) {
      return of(kind, record.raw(record.remaining()));
    }
  }

  final EventLoop loop = new EventLoop();
  final SplittableRandom random;
  final SimDisk disk;
  final List<String> warnings = new ArrayList<>();
  UnaryOperator<Disk> wrapper = UnaryOperator.identity();
  LogJournal journal;
  private Poller poller;

  Rig(long seed) {
    random = new SplittableRandom(seed);
    disk = new SimDisk(loop, random.split());
  }

  /**
   * Runs a story under several seeds. {@code -Dseed=N} replays one; {@code -Dseeds=N} runs more.
   */
  static void forSeeds(int seeds, Consumer<Rig> story) {
    Long only = Long.getLong("seed");
    long last = only == null ? Long.getLong("seeds", seeds) : only;
    for (long seed = only == null ? 1 : only; seed <= last; seed++) {
      try {
        story.accept(new Rig(seed));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("replay with -Dseed=" + seed + ": " + e.getMessage(), e);
      }
    }
  }

  Rig open() {
    poller = new Poller(loop, new NodeClock(0, 0), "the journal", this::poll, () -> {});
    Disk mounted = wrapper.apply(disk.mount("under test", poller::wake));
    journal = new LogJournal(mounted, random.nextLong(), warnings::add);
    return this;
  }

  private long poll(long nowNanos) {
    journal.runSynced(nowNanos);
    journal.flush(nowNanos);
    return journal.nextDeadline();
  }

  void kill() {
    poller.sleep();
    disk.unmount();
  }

  void cutPower() {
    kill();
    disk.cutPower();
  }

  void leave() {
    journal.leave();
    await("the journal to settle", journal::isSettled);
    kill();
  }

  void sync() {
    boolean[] done = {false};
    journal.whenSynced(now -> done[0] = true);
    await("a sync", () -> done[0]);
  }

  void runFor(Duration time) {
    poller.wake();
    loop.runTo(loop.nowNanos() + time.toNanos());
  }

  void await(String what, BooleanSupplier condition) {
    poller.wake();
    if (!loop.runUntil(condition, loop.nowNanos() + Duration.ofMinutes(1).toNanos())) {
      throw new AssertionError("waited in vain for " + what + ", with " + disk.files());
    }
  }

  byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  long put(RecordKind kind, byte[] bytes) {
    int head = Math.min(bytes.length, 5);
    return journal.put(
        kind, new WireWriter().raw(bytes, 0, head), bytes, head, bytes.length - head);
  }

  NavigableMap<Long, Content> contents() {
    NavigableMap<Long, Content> contents = new TreeMap<>();
    for (RecordKind kind : RecordKind.values()) {
      long[] last = {0};
      journal.replay(
          kind,
          (id, record) -> {
            if (id <= last[0] || contents.put(id, Content.of(kind, record)) != null) {
              throw new AssertionError("record " + id + " is replayed out of order, or twice");
            }
            last[0] = id;
          });
    }
    return contents;
  }

  List<String> files(String prefix) {
    return disk.files().keySet().stream().filter(name -> name.startsWith(prefix)).toList();
  }
}
