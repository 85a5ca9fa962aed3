package io.dunlin.core.store;

import io.dunlin.core.base.Nanos;
import io.dunlin.core.store.Segments.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the bookmark up to date, and gives up the files before it. The order is what makes that
 * safe: sync the changes that emptied a file, move the bookmark past it, sync that, and delete.
 */
final class Reclaimer {
  private static final long BOOKMARK_DELAY = 200 * Nanos.MILLI;
  private static final long RETRY_DELAY = Nanos.SECOND;
  private static final int PATIENCE = 10;
  private static final long NO_PLAN = Long.MAX_VALUE;

  private final Disk disk;
  private final Folder folder;
  private final Segments segments;
  private final Flusher flusher;
  private final Space space;
  private final Damage damage;
  private final LongSupplier nextId;
  private final List<Segment> doomed = new ArrayList<>();
  private @Nullable Bookmark published;
  private Bookmark latest;
  private long tail;
  private long plannedTail;

  /** The planned tail holds once the log is durable up to here. */
  private long plannedAt = NO_PLAN;

  private Disk.@Nullable Job job;
  private int failures;
  private long publishAt = Nanos.NEVER;

  Reclaimer(
      Disk disk,
      Folder folder,
      Segments segments,
      Flusher flusher,
      Space space,
      Damage damage,
      long tail,
      LongSupplier nextId) {
    this.disk = disk;
    this.folder = folder;
    this.segments = segments;
    this.flusher = flusher;
    this.space = space;
    this.damage = damage;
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
    return plannedAt != NO_PLAN || (!doomed.isEmpty() && failures == 0);
  }

  boolean isSettled() {
    return job == null && plannedAt == NO_PLAN && (failures > 0 || !isStale());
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

  /** Blocks until what has been released is given up, if the disk allows. */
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

  void poll(long nowNanos, boolean leaving) {
    if (hasNews()) {
      finishJob();
    }
    if (job == null && (adoptPlan() || isStale() || failures > 0)) {
      boolean urgent = leaving || !doomed.isEmpty();
      long delay = failures > 0 ? RETRY_DELAY : urgent ? 0 : BOOKMARK_DELAY;
      publishAt = Math.min(publishAt, nowNanos + delay);
      if (nowNanos >= publishAt) {
        publish();
      }
    }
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
    damage.report();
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
    }
    job = disk.start(steps);
  }

  private void finishJob() {
    if (job == null) {
      return;
    }
    job.await();
    failures = job.failure() == null ? 0 : failures + 1;
    job = null;
    if (failures > 0) {
      recoverFromFailure();
    } else {
      published = latest;
      space.takeBack(doomed);
      doomed.clear();
    }
  }

  private void recoverFromFailure() {
    published = new Folder(disk, folder.salt()).bookmark();
    if (failures >= PATIENCE && !doomed.isEmpty() && disk.freeBytes() < Space.LEAST_FILE) {
      // Even a new name can need space. At worst, a crash now reports dead bytes as missing.
      disk.start(List.of(new Disk.Delete(doomed.remove(0).file()))).await();
    }
  }
}
