package io.dunlin.core.store;

import io.dunlin.core.base.Nanos;
import io.dunlin.core.store.Segments.Segment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps files of zeros ahead of the log, so that an accepted write cannot run out of space and a
 * sync has no metadata to wait for. Files grow with the store and with the rate of writing.
 */
final class Space {
  static final long LEAST_FILE = 128 << 10;
  static final long BASE_BYTES = 64 << 10;

  private static final long LARGEST_FILE = 8 << 20;
  private static final long BOOKKEEPING_PER_RECORD = 128;
  private static final long RETRY_DELAY = Nanos.SECOND;

  private final Disk disk;
  private final Folder folder;
  private final Segments segments;
  private final WriteBuffer buffer;
  private final Index index;

  /** Unwanted files that may exist, the newest first. They must go before others are made. */
  private final Set<String> strays = new TreeSet<>(Comparator.reverseOrder());

  /** Files that the log has left behind, to be deleted or used again. */
  private final List<Segment> spent = new ArrayList<>();

  private final List<Segment> coming = new ArrayList<>();
  private Disk.@Nullable Job job;
  private long fileBytesForRate = LEAST_FILE;
  private long longestFile;
  private long nowNanos;
  private long grownAt = Nanos.LONG_AGO;
  private long retryAt = Nanos.LONG_AGO;
  private long seenHead;
  private boolean cramped;
  private boolean relieved;

  Space(Disk disk, Folder folder, Segments segments, WriteBuffer buffer, Index index) {
    this.disk = disk;
    this.folder = folder;
    this.segments = segments;
    this.buffer = buffer;
    this.index = index;
    longestFile = segments.longestFile();
    seenHead = buffer.head();
  }

  /** What the files can still take. It is negative while the buffer waits for space. */
  long room() {
    return segments.end() - buffer.head();
  }

  /** What the disk has left. A quota shows only when it refuses a file. */
  long freeBytes() {
    return cramped ? 0 : disk.freeBytes();
  }

  boolean isBusy() {
    return job != null || !spent.isEmpty();
  }

  boolean hasNews() {
    return job == null ? !spent.isEmpty() : job.isDone();
  }

  /** What consumers may write while they drain the store. */
  long bookkeeping() {
    return BASE_BYTES + Math.max(BOOKKEEPING_PER_RECORD * index.count(), index.bytes() / 16);
  }

  /** The room that new data must leave: for bookkeeping, and to copy what pins the oldest file. */
  long heldBack(long newBytes) {
    long longestRecord = Math.max(index.longestLength(), Math.min(newBytes, Header.MAX_LENGTH));
    return bookkeeping() + Math.min(index.bytes() + newBytes, longestFile + longestRecord);
  }

  long fileBytes() {
    return Math.max(fileBytesForRate, Math.min(LARGEST_FILE, index.bytes() / 16));
  }

  /** Blocks until there is this much room, or says that the disk has not got it. */
  boolean secure(long bytes) {
    if (room() < bytes) {
      finishJob();
      disposeOfSpent();
      finishJob();
    }
    if (room() < bytes) {
      grow(bytes - room());
      finishJob();
    }
    return room() >= bytes;
  }

  /** Blocks to add just this much after the present files, and says whether it could. */
  boolean extend(long bytes) {
    finishJob();
    long before = segments.end();
    create(bytes, LEAST_FILE);
    finishJob();
    return segments.end() > before;
  }

  /** Gives back the files that an idle store will not need soon. */
  void trim() {
    fileBytesForRate = LEAST_FILE;
    longestFile = segments.longestFile();
    if (job == null) {
      boolean more = strays.addAll(segments.removeFrom(buffer.head() + goal()));
      job = more || (!strays.isEmpty() && nowNanos >= retryAt) ? disk.start(deletions()) : null;
    }
  }

  /** Takes files that are before the bookmark. */
  void takeBack(List<Segment> files) {
    spent.addAll(files);
  }

  /** Whether old files have gone since this was last asked. */
  boolean wasRelieved() {
    boolean was = relieved && job == null;
    relieved &= !was;
    return was;
  }

  /** With {@code ahead}, grows before the room is needed; without, only for what is buffered. */
  void poll(long now, boolean ahead) {
    nowNanos = now;
    if (job != null && job.isDone()) {
      finishJob();
    }
    if (job == null) {
      disposeOfSpent();
    }
    if (job == null && now >= retryAt && (room() < 0 || (ahead && seenHead != buffer.head()))) {
      seenHead = buffer.head();
      if (room() < goal()) {
        grow(room() < 0 ? -room() : Math.min(goal() - room(), fileBytes()));
      }
    }
  }

  long nextDeadline() {
    return job == null && room() < 0 ? retryAt : Nanos.NEVER;
  }

  private long goal() {
    return heldBack(0) + fileBytes() - LEAST_FILE * 3 / 4;
  }

  private void grow(long bytes) {
    boolean quick = nowNanos - grownAt < Nanos.SECOND;
    grownAt = nowNanos;
    fileBytesForRate =
        Math.max(LEAST_FILE, quick ? Math.min(LARGEST_FILE, 2 * fileBytes()) : fileBytes() / 2);
    create(bytes, cramped ? LEAST_FILE : fileBytes());
  }

  private void create(long bytes, long preferredBytes) {
    long free = disk.freeBytes();
    // Only whole files are given back, so on a small disk they must be small.
    long largest = Math.max(LEAST_FILE, Math.min(LARGEST_FILE, roundUp(free / 16)));
    long total = roundUp(Math.max(bytes, Math.min(preferredBytes, largest)));
    if (total > free && strays.isEmpty()) {
      onRefusal();
      return;
    }
    List<Disk.Step> steps = deletions();
    long end = segments.end() + total;
    while (plannedEnd() < end) {
      Segment next = plan(Math.min(largest, end - plannedEnd()));
      steps.add(new Disk.Create(next.file(), next.length()));
      // One at a time, so that a power cut leaves no gap.
      steps.add(new Disk.SyncFolder());
    }
    job = disk.start(steps);
  }

  /** Space that is needed stays ours: on a full disk, another program would take it. */
  private void disposeOfSpent() {
    if (spent.isEmpty()) {
      return;
    }
    longestFile = segments.longestFile();
    List<Disk.Step> steps = deletions();
    for (Segment old : spent) {
      if (plannedEnd() - buffer.head() < heldBack(0)) {
        steps.add(new Disk.Erase(old.file(), old.length()));
        steps.add(new Disk.Rename(old.file(), plan(old.length()).file()));
        steps.add(new Disk.SyncFolder());
      } else {
        steps.add(new Disk.Delete(old.file()));
      }
      strays.add(old.file());
    }
    steps.add(new Disk.SyncFolder());
    spent.clear();
    job = disk.start(steps);
    relieved = true;
    retryAt = Nanos.LONG_AGO;
  }

  private long plannedEnd() {
    return coming.isEmpty() ? segments.end() : coming.get(coming.size() - 1).end();
  }

  private Segment plan(long length) {
    long start = plannedEnd();
    Segment next = new Segment(folder.segmentName(start), start, start + length);
    coming.add(next);
    return next;
  }

  private List<Disk.Step> deletions() {
    List<Disk.Step> steps = new ArrayList<>();
    for (String stray : strays) {
      steps.add(new Disk.Delete(stray));
      steps.add(new Disk.SyncFolder());
    }
    return steps;
  }

  private void finishJob() {
    while (job != null) {
      job.await();
      boolean succeeded = job.failure() == null;
      job = null;
      if (succeeded) {
        strays.clear();
        for (Segment segment : coming) {
          segments.add(segment);
          longestFile = Math.max(longestFile, segment.length());
          cramped = false;
        }
      } else if (!coming.isEmpty()) {
        onRefusal();
        coming.forEach(segment -> strays.add(segment.file()));
        job = disk.start(deletions());
      } else {
        retryAt = nowNanos + RETRY_DELAY;
      }
      coming.clear();
    }
  }

  private void onRefusal() {
    cramped = true;
    fileBytesForRate = LEAST_FILE;
    retryAt = nowNanos + RETRY_DELAY;
  }

  private static long roundUp(long bytes) {
    return (bytes + LEAST_FILE - 1) / LEAST_FILE * LEAST_FILE;
  }
}
