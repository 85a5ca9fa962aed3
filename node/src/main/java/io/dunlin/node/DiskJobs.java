package io.dunlin.node;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.dunlin.core.store.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Makes, renames and deletes a store's files, one job at a time, on a thread that ends when idle.
 * Whoever waits for a job runs it instead, since that thread may be waiting for the engine.
 */
final class DiskJobs implements Closeable {
  private static final int SLICE_BYTES = 16 << 10;

  /** A sync of the log waits behind what is on its way to the disk, so zeros go in small doses. */
  private static final int BYTES_PER_SYNC = 1 << 20;

  private final Path folder;
  private final DiskReader reader;
  private final DiskWriter writer;
  private final Runnable onProgress;
  private final Queue<Job> queue = new ConcurrentLinkedQueue<>();
  private @Nullable ExecutorService background;
  private volatile boolean closed;

  private final class Job implements Disk.Job {
    private final List<Disk.Step> steps;
    private volatile @Nullable String failure;
    private volatile boolean done;

    Job(List<Disk.Step> steps) {
      this.steps = steps;
    }

    @Override
    public boolean isDone() {
      return done;
    }

    @Override
    public void await() {
      while (!done) {
        runNext();
      }
    }

    @Override
    public @Nullable String failure() {
      return failure;
    }
  }

  DiskJobs(Path folder, DiskReader reader, DiskWriter writer, Runnable onProgress) {
    this.folder = folder;
    this.reader = reader;
    this.writer = writer;
    this.onProgress = onProgress;
  }

  /** For the thread that holds the engine. */
  Disk.Job start(List<Disk.Step> steps) {
    Job job = new Job(steps);
    queue.add(job);
    if (background == null) {
      background =
          new ThreadPoolExecutor(0, 1, 10, SECONDS, new LinkedBlockingQueue<>(), DiskJobs::daemon);
    }
    if (!closed) {
      background.execute(this::runInBackground);
    }
    return job;
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "dunlin-files");
    thread.setDaemon(true);
    return thread;
  }

  private void runInBackground() {
    if (runNext() && !closed) {
      onProgress.run();
    }
  }

  private synchronized boolean runNext() {
    Job job = queue.poll();
    if (job == null) {
      return false;
    }
    String failure = "an error in Java";
    try {
      for (Disk.Step step : job.steps) {
        run(step);
      }
      failure = null;
    } catch (IOException e) {
      failure = Text.reason(e);
    } finally {
      job.failure = failure;
      job.done = true;
    }
    return true;
  }

  private void run(Disk.Step step) throws IOException {
    if (closed) {
      throw new IOException("the store is closed");
    } else if (step instanceof Disk.Create create) {
      create(create.file(), create.length(), null);
    } else if (step instanceof Disk.Erase erase) {
      try (DiskFile file = new DiskFile(release(erase.file()))) {
        fill(file, erase.length(), null);
      }
    } else if (step instanceof Disk.Copy copy) {
      create(copy.to(), copy.length(), copy);
    } else if (step instanceof Disk.Rename rename) {
      Files.move(folder.resolve(rename.from()), folder.resolve(rename.to()), ATOMIC_MOVE);
    } else if (step instanceof Disk.Delete delete) {
      Files.deleteIfExists(release(delete.file()));
    } else if (step instanceof Disk.SyncFile sync) {
      try (DiskFile file = new DiskFile(folder.resolve(sync.file()))) {
        file.sync();
      }
    } else {
      DiskFile.syncFolder(folder);
    }
  }

  private void create(String name, long length, Disk.@Nullable Copy source) throws IOException {
    Path path = release(name);
    try (DiskFile file = DiskFile.create(path)) {
      fill(file, length, source);
    } catch (IOException e) {
      Files.deleteIfExists(path);
      throw e;
    }
  }

  private void fill(DiskFile file, long length, Disk.@Nullable Copy source) throws IOException {
    byte[] slice = new byte[(int) Math.min(length, SLICE_BYTES)];
    for (long done = 0; done < length; ) {
      int size = (int) Math.min(slice.length, length - done);
      if (source != null) {
        reader.read(source.from(), source.offset() + done, slice, 0, size);
      }
      file.write(done, slice, 0, size);
      done += size;
      if (done == length || done % BYTES_PER_SYNC == 0) {
        file.sync();
      }
    }
  }

  private Path release(String name) {
    reader.forget(name);
    writer.forget(name);
    return folder.resolve(name);
  }

  /** Returns once no step is running. */
  @Override
  public void close() {
    closed = true;
    synchronized (this) {
      if (background != null) {
        background.shutdown();
      }
    }
  }
}
