package io.dunlin.core.store;

import io.dunlin.core.base.Nanos;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Moves the write buffer to the disk, and knows how far that has got. After a failure it trusts
 * nothing since the last good sync, and writes all of that again.
 */
final class Flusher {
  private static final long WRITE_DELAY = 20 * Nanos.MILLI;
  private static final long SYNC_DELAY = Nanos.SECOND;
  private static final long RETRY_DELAY = Nanos.SECOND;
  private static final long WRITE_BYTES = 256 << 10;
  private static final long SYNC_BYTES = 2 << 20;

  /** A sync under way: it covers the log up to a position, and the batches up to a boundary. */
  private record Sync(long number, long position, long boundary) {}

  private final Disk disk;
  private final Segments segments;
  private final WriteBuffer buffer;
  private final Consumer<String> warnings;
  private final Queue<Sync> syncs = new ArrayDeque<>();

  // Positions, each at most the one before.
  private long written;
  private long syncing;
  private long synced;
  private long durable;

  private long boundary;
  private long syncingBoundary;
  private long wanted;
  private long writeAt = Nanos.NEVER;
  private long syncAt = Nanos.NEVER;
  private long retryAt = Nanos.NEVER;
  private boolean failing;
  private boolean halted;

  Flusher(Disk disk, Segments segments, WriteBuffer buffer, Consumer<String> warnings) {
    this.disk = disk;
    this.segments = segments;
    this.buffer = buffer;
    this.warnings = warnings;
    written = syncing = synced = durable = boundary = syncingBoundary = buffer.head();
  }

  /** The log is synced up to here, and no batch is open here. */
  long durable() {
    return durable;
  }

  boolean isFailing() {
    return failing;
  }

  /** Whether the disk has news for {@link #collect}. */
  boolean hasNews() {
    Sync next = syncs.peek();
    return next != null && (next.number() <= disk.synced() || disk.failure() != null);
  }

  /** Notes that a crash may leave the log as it is now. */
  void markBoundary() {
    boundary = buffer.head();
  }

  /** Asks for a sync of everything so far, at the next poll. */
  void hurry() {
    wanted = buffer.head();
  }

  /** Starts the disk on a buffer that grows quickly, without waiting for a poll. */
  void onAppend() {
    if (buffer.head() - syncing >= SYNC_BYTES) {
      sync();
    } else if (buffer.head() - written >= WRITE_BYTES) {
      write();
    }
  }

  /** Blocks until all that has room on the disk is synced, or the disk fails. */
  void syncNow() {
    sync();
    disk.awaitSynced();
    collect();
  }

  void collect() {
    // Read first: no sync succeeds after a failure.
    String failure = halted ? null : disk.failure();
    while (!syncs.isEmpty() && syncs.element().number() <= disk.synced()) {
      Sync done = syncs.remove();
      synced = done.position();
      durable = done.boundary();
      buffer.release(synced);
      if (failing) {
        failing = false;
        warnings.accept("the store " + disk.location() + " can be written again");
      }
    }
    if (failure != null) {
      onFailure(failure);
    }
  }

  private void onFailure(String reason) {
    if (!failing) {
      warnings.accept(
          "cannot write to the store %s: %s; nothing new is stored or confirmed until the disk works again"
              .formatted(disk.location(), reason));
    }
    failing = true;
    halted = true;
    syncs.clear();
    written = syncing = synced;
    syncingBoundary = durable;
  }

  void poll(long nowNanos) {
    if (halted && nowNanos >= retryAt) {
      halted = false;
      disk.resume();
      hurry();
    }
    retryAt = halted ? Math.min(retryAt, nowNanos + RETRY_DELAY) : Nanos.NEVER;
    if (nowNanos >= syncAt) {
      hurry();
    }
    if (wanted > syncingBoundary) {
      sync();
    } else if (nowNanos >= writeAt) {
      write();
    }
    long limit = limit();
    writeAt = written < limit ? Math.min(writeAt, nowNanos + WRITE_DELAY) : Nanos.NEVER;
    syncAt = isBehind(limit) ? Math.min(syncAt, nowNanos + SYNC_DELAY) : Nanos.NEVER;
  }

  long nextDeadline() {
    return Math.min(retryAt, Math.min(writeAt, syncAt));
  }

  /** How far the log may be written now. */
  private long limit() {
    return halted ? synced : Math.min(buffer.head(), segments.end());
  }

  private boolean isBehind(long limit) {
    return syncing < limit || (syncingBoundary < boundary && boundary <= limit);
  }

  private void write() {
    long limit = limit();
    if (written < limit) {
      buffer.write(written, limit, segments);
      written = limit;
    }
    writeAt = Nanos.NEVER;
  }

  private void sync() {
    if (!halted && isBehind(limit())) {
      write();
      syncing = written;
      syncingBoundary = boundary <= syncing ? boundary : syncingBoundary;
      syncs.add(new Sync(disk.sync(), syncing, syncingBoundary));
    }
    syncAt = Nanos.NEVER;
  }
}
