package io.dunlin.core.store;

import io.dunlin.core.base.Nanos;
import java.util.function.BooleanSupplier;

/**
 * Keeps the log near the size of what is live. It releases files from the oldest on, and once
 * garbage passes half it copies forward, a slice at a time, the records that pin them.
 */
final class Compactor {
  private static final long SURVEY_DELAY = 100 * Nanos.MILLI;
  private static final long SLICE_DELAY = Nanos.MILLI;
  private static final long IDLE_DELAY = 3 * Nanos.SECOND;
  private static final long SLICE_BYTES = 256 << 10;
  private static final int MOST_BLOCKING_SLICES = 64;
  private static final long BUSY_DISK_BYTES = 4 << 20;

  /** A store with no more than this live is worth moving whole into small files. */
  private static final long SMALL_BYTES = 1 << 20;

  private final Index index;
  private final Segments segments;
  private final WriteBuffer buffer;
  private final Flusher flusher;
  private final Space space;
  private final Appender appender;
  private final Records records;
  private final Reclaimer reclaimer;

  /** Records before this position are being copied, in order of id. Zero if none are. */
  private long clearingTo;

  private long clearedId;
  private long headAfterSlice;
  private long seenHead = -1;
  private long seenDurable;
  private long surveyedHead = -1;
  private long dueAt = Nanos.NEVER;
  private long idleAt = Nanos.NEVER;

  Compactor(
      Index index,
      Segments segments,
      WriteBuffer buffer,
      Flusher flusher,
      Space space,
      Appender appender,
      Records records,
      Reclaimer reclaimer) {
    this.index = index;
    this.segments = segments;
    this.buffer = buffer;
    this.flusher = flusher;
    this.space = space;
    this.appender = appender;
    this.records = records;
    this.reclaimer = reclaimer;
    seenHead = segments.end() == 0 ? 0 : -1;
  }

  boolean isSettled() {
    return dueAt == Nanos.NEVER && idleAt == Nanos.NEVER;
  }

  long nextDeadline() {
    return dueAt != Nanos.NEVER ? dueAt : idleAt;
  }

  /** Asks for a fresh look at the next poll. */
  void wake() {
    dueAt = Nanos.LONG_AGO;
  }

  /** Blocks, for a bounded time, to make the room that a writer lacks. Says whether it did. */
  boolean makeRoom(BooleanSupplier secure) {
    // Within a batch, nothing that is written can become durable.
    if (appender.isInBatch() || (surveyedHead == buffer.head() && !reclaimer.isReclaiming())) {
      return false;
    }
    wake();
    reclaimer.reclaimNow();
    for (int slices = 0; slices < MOST_BLOCKING_SLICES; slices++) {
      survey();
      reclaimer.reclaimNow();
      if (secure.getAsBoolean()) {
        return true;
      } else if (!work(false, false)) {
        break;
      }
    }
    return false;
  }

  void poll(long nowNanos, boolean leaving) {
    if (seenHead != buffer.head() || seenDurable != flusher.durable()) {
      seenHead = buffer.head();
      seenDurable = flusher.durable();
      dueAt = Math.min(dueAt, nowNanos + (leaving ? 0 : SURVEY_DELAY));
      idleAt = nowNanos + IDLE_DELAY;
    }
    if (nowNanos >= nextDeadline() || (leaving && dueAt == Nanos.NEVER && idleAt != Nanos.NEVER)) {
      boolean idle = leaving || idleAt == Nanos.NEVER || nowNanos >= idleAt;
      idleAt = idle ? Nanos.NEVER : idleAt;
      dueAt = work(idle, leaving) ? nowNanos + SLICE_DELAY : Nanos.NEVER;
    }
  }

  /** Returns whether there is more to do at once. */
  private boolean work(boolean idle, boolean leaving) {
    if (flusher.isFailing()) {
      return false;
    }
    boolean mayCopy = !leaving || index.bytes() <= SMALL_BYTES;
    if (clearingTo != 0 && mayCopy && copySlice()) {
      return true;
    }
    clearingTo = 0;
    long oldest = survey();
    if (idle) {
      space.trim();
    }
    long endOfOldestFile = segments.endOfFileAt(oldest);
    if (mayCopy && endOfOldestFile <= buffer.head() && hasTooMuchGarbage(oldest)) {
      return clear(endOfOldestFile);
    }
    return idle && shrink();
  }

  /** Releases what is before the oldest live record, and returns where that lies. */
  private long survey() {
    surveyedHead = buffer.head();
    long oldest = Math.min(index.oldestPosition(), buffer.head());
    reclaimer.release(oldest, buffer.head());
    return oldest;
  }

  private boolean hasTooMuchGarbage(long oldest) {
    long garbage = buffer.head() - oldest - index.bytes();
    // On a full disk, start before bookkeeping has eaten the room that copying needs.
    return garbage > index.bytes() + space.fileBytes()
        || (garbage > Space.BASE_BYTES / 4 + index.bytes() / 32 && garbage > space.freeBytes());
  }

  /** Leaves large files that hold little, once nothing else is going on. */
  private boolean shrink() {
    long needed = index.bytes() + space.heldBack(0);
    long end = segments.end();
    if (index.bytes() > SMALL_BYTES
        || end - segments.start() <= needed + index.bytes() + 3 * Space.LEAST_FILE
        || reclaimer.isReclaiming()
        || space.room() < Header.BYTES + Long.BYTES) {
      return false;
    }
    if (space.isBusy()) {
      return true;
    }
    if (!space.extend(needed + Space.LEAST_FILE / 2)) {
      return false;
    }
    appender.jumpTo(end);
    clear(end);
    return true;
  }

  private boolean clear(long position) {
    clearingTo = position;
    clearedId = 0;
    headAfterSlice = buffer.head();
    return copySlice() || index.nextBefore(position, 0) == null;
  }

  /** Returns false once nothing is left to copy, or there is no room to. */
  private boolean copySlice() {
    // Copying yields to a busy disk, but always outruns the writers that make the garbage.
    long budget = 2 * (buffer.head() - headAfterSlice);
    budget += buffer.heldBytes() < BUSY_DISK_BYTES ? SLICE_BYTES : 0;
    for (long stop = buffer.head() + budget; buffer.head() < stop; ) {
      Index.Entry entry = index.nextBefore(clearingTo, clearedId);
      if (entry == null || !space.secure(entry.frameBytes() + space.bookkeeping() / 2)) {
        clearingTo = 0;
        return false;
      }
      records.moveForward(entry, appender);
      clearedId = entry.id();
    }
    headAfterSlice = buffer.head();
    return true;
  }
}
