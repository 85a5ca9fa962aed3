package io.dunlin.core.store;

import io.dunlin.core.base.RangeSet;
import io.dunlin.core.store.Segments.Segment;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;

/**
 * Tells the operator of damage, once, and copies the bytes aside before their file is reclaimed.
 */
final class Damage {
  private static final int MOST_FILES_NAMED = 4;

  private final Disk disk;
  private final Segments segments;
  private final Consumer<String> warnings;
  private final RangeSet unrecorded = new RangeSet();

  Damage(Disk disk, Segments segments, Consumer<String> warnings) {
    this.disk = disk;
    this.segments = segments;
    this.warnings = warnings;
  }

  void report(long from, long to) {
    List<String> parts = new ArrayList<>();
    long reached = from;
    String previous = "";
    for (Segment segment : segments.overlapping(from, to)) {
      if (segment.start() > reached) {
        parts.add(missing(segment.start() - reached, " before " + segment.file()));
      }
      long start = Math.max(from, segment.start());
      reached = Math.min(to, segment.end());
      parts.add(setAside(segment, start, reached - start));
      previous = " after " + segment.file();
    }
    if (reached < to) {
      parts.add(missing(to - reached, previous));
    }
    if (parts.size() > MOST_FILES_NAMED) {
      parts.subList(MOST_FILES_NAMED, parts.size()).clear();
      parts.add("and more, " + (to - from) + " bytes in all");
    }
    warn(String.join("; ", parts));
    unrecorded.add(from, to);
  }

  void warn(String what) {
    warnings.accept(
        "the store %s is damaged: %s; every intact record is kept, but what was there is lost"
            .formatted(disk.location(), what));
  }

  boolean hasUnrecorded() {
    return !unrecorded.isEmpty();
  }

  /** Writes down what has been reported, so that later lives pass over it. */
  void record(Appender appender, long lastId) {
    for (int i = 0; i < unrecorded.rangeCount(); i++) {
      WireWriter range = new WireWriter().i64(unrecorded.start(i)).i64(unrecorded.end(i));
      appender.frame(Header.REPORTED, lastId, range);
    }
    unrecorded.clear();
  }

  private static String missing(long length, String where) {
    return length + " bytes are missing" + where;
  }

  private String setAside(Segment segment, long position, long length) {
    long offset = position - segment.start();
    String copy = "damaged-" + HexFormat.of().toHexDigits(position);
    Disk.Job job =
        disk.start(
            List.of(new Disk.Copy(segment.file(), offset, length, copy), new Disk.SyncFolder()));
    job.await();
    String failure = job.failure();
    return "%s has %s unreadable bytes at offset %s (%s)"
        .formatted(
            segment.file(),
            length,
            offset,
            failure == null ? "copied to " + copy : "not copied aside: " + failure);
  }
}
