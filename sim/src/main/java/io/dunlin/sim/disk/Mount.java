package io.dunlin.sim.disk;

import io.dunlin.core.store.Disk;
import io.dunlin.sim.time.EventLoop;
import io.dunlin.sim.time.Timer;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One process's use of a disk. Like the real one, it syncs all that queued during the last sync.
 */
final class Mount implements Disk {
  static final String IO_ERROR = "Input/output error";

  private final SimDisk disk;
  private final String location;
  private final EventLoop loop;
  private final Runnable onProgress;
  private final SimJobs jobs;
  private final Timer timer;
  private final Queue<Runnable> writes = new ArrayDeque<>();
  private final Set<SimFile> unsynced = new LinkedHashSet<>();

  // Numbers of syncs, each at most the one before.
  private long requested;
  private long begun;
  private long synced;

  private boolean syncing;
  private @Nullable String failure;

  Mount(SimDisk disk, String location, EventLoop loop, Runnable onProgress) {
    this.disk = disk;
    this.location = location;
    this.loop = loop;
    this.onProgress = onProgress;
    jobs = new SimJobs(disk, loop, onProgress);
    timer = loop.timer(this::onTimer);
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public SortedMap<String, Long> list() {
    return disk.files();
  }

  @Override
  public long freeBytes() {
    return disk.freeBytes();
  }

  @Override
  public void read(String file, long offset, byte[] into, int at, int length) {
    disk.folder().file(file).read(offset, into, at, length);
  }

  @Override
  public void write(String name, long offset, byte[] bytes, int at, int length) {
    if (failure == null) {
      writes.add(
          () -> {
            SimFile file = disk.folder().file(name);
            file.write(offset, bytes, at, length);
            unsynced.add(file);
          });
      wake();
    }
  }

  @Override
  public long sync() {
    requested++;
    if (failure == null) {
      wake();
    } else {
      begun = requested;
    }
    return requested;
  }

  @Override
  public long synced() {
    return synced;
  }

  @Override
  public void awaitSynced() {
    endGroup();
    beginGroup();
    endGroup();
    timer.cancel();
  }

  @Override
  public @Nullable String failure() {
    return failure;
  }

  @Override
  public void resume() {
    failure = null;
  }

  @Override
  public Job start(List<Step> steps) {
    return jobs.start(steps);
  }

  void end(SplittableRandom random) {
    timer.cancel();
    jobs.end(random);
    for (int left = random.nextInt(writes.size() + 1); left > 0; left--) {
      writes.remove().run();
    }
  }

  private void wake() {
    if (!timer.isSet()) {
      timer.set(loop.nowNanos());
    }
  }

  private void onTimer() {
    boolean news = syncing;
    endGroup();
    beginGroup();
    if (syncing) {
      timer.set(loop.nowNanos() + disk.drawSyncNanos());
      disk.onSyncBegun();
    }
    if (news || failure != null) {
      onProgress.run();
    }
  }

  private void beginGroup() {
    while (!writes.isEmpty()) {
      if (disk.attempt()) {
        writes.remove().run();
      } else {
        fail();
      }
    }
    syncing = begun < requested;
    begun = requested;
  }

  private void endGroup() {
    if (syncing) {
      boolean works = disk.attempt();
      syncing = false;
      disk.finishSync(unsynced, works);
      unsynced.clear();
      if (works) {
        synced = begun;
      } else {
        fail();
      }
    }
  }

  private void fail() {
    failure = IO_ERROR;
    writes.clear();
    unsynced.clear();
    begun = requested;
  }
}
