package io.dunlin.sim.disk;

import io.dunlin.core.store.Disk;
import io.dunlin.sim.time.EventLoop;
import io.dunlin.sim.time.Timer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Runs a process's jobs a step at a time, so that a crash can fall between any two. */
final class SimJobs {
  private final SimDisk disk;
  private final SimFolder folder;
  private final EventLoop loop;
  private final Runnable onProgress;
  private final Timer timer;
  private final Queue<Job> queue = new ArrayDeque<>();

  private final class Job implements Disk.Job {
    final Queue<Disk.Step> steps;
    @Nullable String failure;
    boolean done;

    Job(List<Disk.Step> steps) {
      this.steps = new ArrayDeque<>(steps);
    }

    @Override
    public boolean isDone() {
      return done;
    }

    @Override
    public void await() {
      while (!done) {
        step();
      }
    }

    @Override
    public @Nullable String failure() {
      return failure;
    }
  }

  SimJobs(SimDisk disk, EventLoop loop, Runnable onProgress) {
    this.disk = disk;
    this.loop = loop;
    this.onProgress = onProgress;
    folder = disk.folder();
    timer = loop.timer(this::onTimer);
  }

  Disk.Job start(List<Disk.Step> steps) {
    Job job = new Job(steps);
    queue.add(job);
    schedule();
    return job;
  }

  /** A file that was being made is left short and unsynced. */
  void end(SplittableRandom random) {
    timer.cancel();
    if (!queue.isEmpty()
        && queue.element().steps.peek() instanceof Disk.Create create
        && create.length() <= disk.freeBytes()
        && random.nextBoolean()) {
      folder.link(create.file(), new SimFile(random.nextLong(create.length() + 1)));
    }
  }

  private void schedule() {
    if (!queue.isEmpty() && !timer.isSet()) {
      timer.set(loop.nowNanos() + disk.drawSyncNanos());
    }
  }

  private void onTimer() {
    boolean finished = !queue.isEmpty() && step();
    schedule();
    if (finished) {
      onProgress.run();
    }
  }

  /** Returns whether that ended a job. */
  private boolean step() {
    Job job = queue.element();
    if (!job.steps.isEmpty()) {
      job.failure = disk.attempt() ? run(job.steps.remove()) : Mount.IO_ERROR;
    }
    job.done = job.failure != null || job.steps.isEmpty();
    if (job.done) {
      queue.remove();
    }
    return job.done;
  }

  private @Nullable String run(Disk.Step step) {
    if (step instanceof Disk.Create create) {
      return create(create.file(), create.length(), new byte[0]);
    } else if (step instanceof Disk.Erase erase) {
      folder.file(erase.file()).erase();
    } else if (step instanceof Disk.Copy copy) {
      byte[] bytes = new byte[Math.toIntExact(copy.length())];
      folder.file(copy.from()).read(copy.offset(), bytes, 0, bytes.length);
      return create(copy.to(), bytes.length, bytes);
    } else if (step instanceof Disk.Rename rename) {
      if (!folder.files().containsKey(rename.from())) {
        return "No such file or directory";
      }
      folder.link(rename.to(), folder.file(rename.from()));
    } else if (step instanceof Disk.Delete delete) {
      folder.delete(delete.file());
    } else if (step instanceof Disk.SyncFile sync) {
      folder.file(sync.file()).sync();
    } else {
      folder.sync();
    }
    return null;
  }

  private @Nullable String create(String name, long length, byte[] content) {
    folder.delete(name);
    if (length > disk.freeBytes()) {
      return "No space left on device";
    }
    SimFile file = new SimFile(length);
    file.write(0, content, 0, content.length);
    file.sync();
    folder.link(name, file);
    return null;
  }
}
