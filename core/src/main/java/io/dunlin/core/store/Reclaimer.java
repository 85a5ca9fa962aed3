package io.dunlin.core.store;

import io.dunlin.core.base.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the bookmark up to date, and deletes the files before it. The order is what makes that
 * safe: sync the changes that emptied a file, move the bookmark past it, sync that, and delete.
 */
final class Reclaimer {
  private static final long BOOKMARK_DELAY = 200 * Nanos.MILLI;
  private static final long RETRY_DELAY = Nanos.SECOND;
  private static final long NO_PLAN = Long.MAX_VALUE;

  private final Disk disk;
  private final Folder folder;
  private final Segments segments;
  private final Flusher flusher;
  private final LongSupplier nextId;
  private final List<String> doomed = new ArrayList<>();
  private @Nullable Bookmark published;
  private Bookmark latest;
  private long tail;
  private long plannedTail;

  /** The planned tail holds once the log is durable up to here. */
  private long plannedAt = NO_PLAN;

  private Disk.@Nullable Job job;
  private int doomedByJob;
  private boolean failed;
  private long publishAt = Nanos.NEVER;

  Reclaimer(
      Disk disk,
      Folder folder,
      Segments segments,
      Flusher flusher,
      long tail,
      LongSupplier nextId) {
    this.disk = disk;
    this.folder = folder;
    this.segments = segments;
    this.flusher = flusher;
    this.tail = tail;
    this.nextId = nextId;
    published = folder.bookmark();
    latest = published == null ? Bookmark.NONE : published;
    // An empty log file may be made again under the same name, so it cannot wait.
    if (!folder.leftovers().isEmpty()) {
      disk.start(folder.leftovers().stream().<Disk.Step>map(Disk.Delete::new).toList()).await();
    }
  }

  /** Whether files are on their way out. */
  boolean isReclaiming() {
    return plannedAt != NO_PLAN || (!doomed.isEmpty() && !failed);
  }

  boolean isSettled() {
    return job == null && plannedAt == NO_PLAN && (failed || !isStale());
  }

  boolean hasNews() {
    return job != null && job.isDone();
  }

  boolean hasReadyPlan() {
    return job == null && flusher.durable() >= plannedAt;
  }

  /** Notes that the log, as it stands at this head, needs nothing before a position. */
  void release(long position, long head) {
    if (plannedAt == NO_PLAN && segments.hasFileBefore(position)) {
      plannedTail = position;
      plannedAt = head;
      flusher.hurry();
    }
  }

  /** Blocks until what has been released is gone, if the disk allows. */
  void reclaimNow() {
    finishJob();
    if (plannedAt != NO_PLAN) {
      flusher.syncNow();
      if (adoptPlan()) {
        publish();
        finishJob();
      }
    }
  }

  /** Returns whether files have gone. */
  boolean poll(long nowNanos, boolean leaving) {
    boolean reclaimed = hasNews() && finishJob();
    if (job == null && (adoptPlan() || isStale() || failed)) {
      boolean urgent = leaving || !doomed.isEmpty();
      long delay = failed ? RETRY_DELAY : urgent ? 0 : BOOKMARK_DELAY;
      publishAt = Math.min(publishAt, nowNanos + delay);
      if (nowNanos >= publishAt) {
        publish();
      }
    }
    return reclaimed;
  }

  long nextDeadline() {
    return publishAt;
  }

  private boolean isStale() {
    return latest.synced() != flusher.durable() || latest.tail() != tail || !doomed.isEmpty();
  }

  private boolean adoptPlan() {
    if (flusher.durable() < plannedAt) {
      return false;
    }
    plannedAt = NO_PLAN;
    tail = plannedTail;
    doomed.addAll(segments.removeBefore(tail));
    return true;
  }

  private void publish() {
    publishAt = Nanos.NEVER;
    latest = new Bookmark(tail, flusher.durable(), nextId.getAsLong());
    List<Disk.Step> steps = new ArrayList<>();
    if (published == null) {
      steps.add(new Disk.Create(folder.name(latest), 0));
    } else if (!published.equals(latest)) {
      steps.add(new Disk.Rename(folder.name(published), folder.name(latest)));
    }
    if (!doomed.isEmpty()) {
      steps.add(new Disk.SyncFolder());
      doomed.forEach(file -> steps.add(new Disk.Delete(file)));
      steps.add(new Disk.SyncFolder());
    }
    doomedByJob = doomed.size();
    job = disk.start(steps);
  }

  private boolean finishJob() {
    if (job == null) {
      return false;
    }
    job.await();
    failed = job.failure() != null;
    job = null;
    if (failed) {
      recoverFromFailure();
      return false;
    }
    published = latest;
    doomed.subList(0, doomedByJob).clear();
    return doomedByJob > 0;
  }

  private void recoverFromFailure() {
    Bookmark found = new Folder(disk, folder.salt()).bookmark();
    if (!latest.equals(found) && !doomed.isEmpty() && disk.freeBytes() < Space.LEAST_FILE) {
      // Even a new name can need space. At worst, a crash now reports dead bytes as missing.
      disk.start(List.of(new Disk.Delete(doomed.get(0)))).await();
    }
    published = found;
  }
}
