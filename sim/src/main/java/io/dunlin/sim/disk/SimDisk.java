package io.dunlin.sim.disk;

import io.dunlin.core.store.Disk;
import io.dunlin.sim.time.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A machine's disk, which outlives its processes. One process at a time has it mounted. */
public final class SimDisk {
  /** Ends a process in the middle of a call to its disk. See {@link #dieAfter}. */
  public static final class Death extends RuntimeException {
    private static final long serialVersionUID = 1;

    Death() {
      super("the process died while it used its disk");
    }
  }

  private final EventLoop loop;
  private final SplittableRandom random;
  private final SimFolder folder = new SimFolder();
  private final List<Runnable> syncWatchers = new ArrayList<>();
  private @Nullable Mount mount;
  private long leastSyncNanos = Duration.ofMillis(1).toNanos();
  private long mostSyncNanos = Duration.ofMillis(3).toNanos();
  private long capacityBytes = 1L << 40;
  private double failureRate;
  private long operationsLeft = Long.MAX_VALUE;
  private long syncs;

  public SimDisk(EventLoop loop, SplittableRandom random) {
    this.loop = loop;
    this.random = random;
  }

  /** How long a sync takes: 1 to 3 ms unless set. A caller that blocks on one takes no time. */
  public SimDisk syncTime(Duration least, Duration most) {
    leastSyncNanos = least.toNanos();
    mostSyncNanos = most.toNanos();
    return this;
  }

  /** It may be less than is used, as when another program fills the disk. */
  public SimDisk capacity(long bytes) {
    capacityBytes = bytes;
    return this;
  }

  /** The chance that each write, sync or change to the folder fails. */
  public SimDisk failureRate(double chance) {
    failureRate = chance;
    return this;
  }

  /** Throws {@link Death} in place of an operation, after this many more. Unmounting cancels it. */
  public void dieAfter(long operations) {
    operationsLeft = operations;
  }

  /**
   * Calls a listener as each sync of the log begins. It may schedule a fault, but not cause one.
   */
  public void watchSyncs(Runnable listener) {
    syncWatchers.add(listener);
  }

  /** Gives a new process the disk, and calls it back after each sync, failure and job. */
  public Disk mount(String location, Runnable onProgress) {
    if (mount != null) {
      throw new IllegalStateException("the disk is in use");
    }
    mount = new Mount(this, location, loop, onProgress);
    return mount;
  }

  /** Ends the process. What it wrote stays in the cache, and what it had only queued is lost. */
  public void unmount() {
    operationsLeft = Long.MAX_VALUE;
    if (mount != null) {
      mount.end(random);
      mount = null;
    }
  }

  /** Ends the process, and loses, reorders and tears whatever was not synced. */
  public void cutPower() {
    unmount();
    folder.cutPower(random);
  }

  /** Erases everything. No process may be running. */
  public void wipe() {
    if (mount != null) {
      throw new IllegalStateException("crash the node before wiping its disk");
    }
    List.copyOf(folder.files().keySet()).forEach(this::delete);
  }

  /** Replaces everything with a copy of another disk's files. No process may be running. */
  public void copyFrom(SimDisk original) {
    wipe();
    for (String name : original.files().keySet()) {
      byte[] bytes = original.read(name);
      SimFile file = new SimFile(bytes.length);
      file.overwrite(0, bytes);
      folder.link(name, file);
    }
    folder.sync();
  }

  /** Each file's length. */
  public SortedMap<String, Long> files() {
    SortedMap<String, Long> lengths = new TreeMap<>();
    folder.files().forEach((name, file) -> lengths.put(name, file.length()));
    return lengths;
  }

  public byte[] read(String file) {
    byte[] bytes = new byte[Math.toIntExact(folder.file(file).length())];
    folder.file(file).read(0, bytes, 0, bytes.length);
    return bytes;
  }

  /** Replaces stored bytes, as a failing medium does. */
  public void corrupt(String file, long offset, byte[] bytes) {
    folder.file(file).overwrite(offset, bytes);
  }

  public void flipBit(String file, long offset, int bit) {
    byte[] one = new byte[1];
    folder.file(file).read(offset, one, 0, 1);
    one[0] ^= (byte) (1 << bit);
    corrupt(file, offset, one);
  }

  public void truncate(String file, long length) {
    folder.file(file).truncate(length);
  }

  public void rename(String from, String to) {
    folder.link(to, folder.file(from));
    folder.sync();
  }

  public void delete(String file) {
    folder.delete(file);
    folder.sync();
  }

  public long usedBytes() {
    return folder.usedBytes();
  }

  /** How many syncs of the log there have been. */
  public long syncs() {
    return syncs;
  }

  SimFolder folder() {
    return folder;
  }

  long freeBytes() {
    return Math.max(0, capacityBytes - usedBytes());
  }

  void onSyncBegun() {
    syncWatchers.forEach(Runnable::run);
  }

  long drawSyncNanos() {
    return random.nextLong(leastSyncNanos, mostSyncNanos + 1);
  }

  /** Begins one operation, and says whether it works. */
  boolean attempt() {
    if (operationsLeft-- <= 0) {
      throw new Death();
    }
    return failureRate == 0 || random.nextDouble() >= failureRate;
  }

  void finishSync(Iterable<SimFile> files, boolean works) {
    syncs++;
    for (SimFile file : files) {
      if (works) {
        file.sync();
      } else {
        file.failSync(random);
      }
    }
  }
}
