package io.dunlin.core.store;

import io.dunlin.core.base.RangeSet;
import io.dunlin.core.store.Segments.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds the index from the log, and leaves the log synced and ready to go on.
 *
 * <p>A bad frame is damage if the bookmark or a later frame says that the log was synced beyond it,
 * and the scan then goes on at the next intact frame. Otherwise it is where a crash tore the log,
 * and all that follows is erased.
 */
final class Recovery {
  private static final int SLICE_BYTES = 64 << 10;
  private static final int SLICES_PER_SYNC = 128;

  /**
   * @param state its {@code synced} is where the log goes on
   */
  record Result(Bookmark state, boolean damaged) {}

  private final Disk disk;
  private final Segments segments;
  private final Index index;
  private final Scanner scanner;
  private final RangeSet unreadable = new RangeSet();
  private final RangeSet reported = new RangeSet();
  private final List<Index.Entry> batch = new ArrayList<>();
  private long nextId;

  /** The log is known to have been synced up to here. */
  private long synced;

  /** Every frame before this has been asked how far the log was synced. */
  private long asked;

  private Recovery(Disk disk, long salt, Segments segments, Index index) {
    this.disk = disk;
    this.segments = segments;
    this.index = index;
    scanner = new Scanner(salt, segments);
  }

  static Result run(Disk disk, Folder folder, Segments segments, Index index, Damage damage) {
    return folder.wasEmpty()
        ? new Result(Bookmark.NONE, false)
        : new Recovery(disk, folder.salt(), segments, index).run(folder.bookmark(), damage);
  }

  private Result run(@Nullable Bookmark found, Damage damage) {
    boolean adrift = found == null && segments.start() > 0;
    Bookmark bookmark = adrift ? guess() : Objects.requireNonNullElse(found, Bookmark.NONE);
    synced = bookmark.synced();
    nextId = bookmark.nextId();
    long end = scan(bookmark.tail());
    segments.endNoSoonerThan(end);
    long head = segments.afterLastGap(end, segments.end());
    unreadable.add(end, head);

    RangeSet fresh = unreadable.copy();
    fresh.removeAll(reported);
    for (int i = 0; i < fresh.rangeCount(); i++) {
      damage.note(fresh.start(i), fresh.end(i));
    }
    damage.report();
    if (adrift) {
      damage.warn("its state file is missing, and older log files may be too");
    }
    // Each id took a frame, so this passes any that the damage hides.
    nextId += ((adrift ? head : 0) + fresh.size()) / Header.BYTES;
    settle(end);
    return new Result(new Bookmark(bookmark.tail(), head, nextId), adrift || !fresh.isEmpty());
  }

  /** Stands in for a lost bookmark. The oldest file usually begins within a frame. */
  private Bookmark guess() {
    long first = Math.min(scanner.nextIntact(segments.start()), segments.end());
    return new Bookmark(first, first, 1);
  }

  /** Applies the log, and returns where its last whole change ends. */
  private long scan(long position) {
    long end = position;
    while (true) {
      Header header = scanner.intactAt(position);
      if (header != null) {
        synced = Math.max(synced, header.syncedTo(position));
        position = apply(header, position);
        end = header.inBatch() ? end : position;
      } else if (wasSyncedBeyond(position)) {
        long next = scanner.nextIntact(position);
        next = next == Scanner.NONE ? synced : next;
        unreadable.add(position, next);
        // Syncs are only ever claimed for whole batches, so this one was committed.
        commit();
        position = end = next;
      } else {
        return end;
      }
    }
  }

  /** Returns where the next frame starts. */
  private long apply(Header header, long position) {
    long body = position + Header.BYTES;
    nextId = Math.max(nextId, header.id() + 1);
    switch (header.type()) {
      case Header.PUT ->
          batch.add(new Index.Entry(header.id(), header.kind(), position, header.length()));
      case Header.FREE -> batch.add(new Index.Entry(header.id(), 0, Index.LOST, 0));
      case Header.REPORTED -> reported.add(scanner.longAt(body), scanner.longAt(body + Long.BYTES));
      default -> {}
    }
    if (!header.inBatch()) {
      commit();
    }
    return header.type() == Header.JUMP ? scanner.longAt(body) : body + header.length();
  }

  private void commit() {
    for (Index.Entry change : batch) {
      if (change.position() == Index.LOST) {
        index.remove(change.id());
      } else {
        index.put(change.id(), change.kind(), change.position(), change.length());
      }
    }
    batch.clear();
  }

  private boolean wasSyncedBeyond(long position) {
    asked = Math.max(asked, position);
    while (synced <= position && asked != Scanner.NONE) {
      asked = scanner.nextIntact(asked);
      if (asked != Scanner.NONE) {
        Header header = Objects.requireNonNull(scanner.intactAt(asked));
        synced = Math.max(synced, header.syncedTo(asked));
        asked += Header.BYTES + header.length();
      }
    }
    return synced > position;
  }

  /** Makes what was read durable, and erases what was not, before anyone acts on either. */
  private void settle(long end) {
    // A gap between files is stepped over, since it may be of any length.
    long from = segments.nextHeld(Math.min(synced, end));
    long to = Math.max(end, scanner.usedEnd());
    // Syncing is not enough: after a failed sync, the cache may call bytes clean that never landed.
    for (int slices = 1; from < to; slices++) {
      byte[] slice = new byte[(int) Math.min(SLICE_BYTES, to - from)];
      segments.read(from, slice, 0, (int) Math.max(0, Math.min(slice.length, end - from)));
      segments.write(from, slice, 0, slice.length);
      from = segments.nextHeld(from + slice.length);
      if (from >= to || slices % SLICES_PER_SYNC == 0) {
        disk.sync();
        disk.awaitSynced();
        check(disk.failure());
      }
    }
    // The last life may have died while it made the last file.
    List<Disk.Step> steps = new ArrayList<>();
    for (Segment last : segments.overlapping(segments.end() - 1, segments.end())) {
      steps.add(new Disk.SyncFile(last.file()));
    }
    steps.add(new Disk.SyncFolder());
    Disk.Job job = disk.start(steps);
    job.await();
    check(job.failure());
  }

  private void check(@Nullable String failure) {
    if (failure != null) {
      throw new StoreException(
          "cannot write to the store %s: %s; mend that, or give another data-dir"
              .formatted(disk.location(), failure));
    }
  }
}
