package io.dunlin.core.store;

import io.dunlin.core.base.RangeSet;
import io.dunlin.core.store.Segments.Segment;
import io.dunlin.core.wire.WireWriter;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * Tells the operator of damage, once and in one line for each file, and copies the bytes aside
 * before their file is reclaimed.
 */
final class Damage {
  private static final int MOST_PLACES_NAMED = 8;

  private final Disk disk;
  private final Segments segments;
  private final Consumer<String> warnings;
  private final RangeSet unreported = new RangeSet();
  private final RangeSet unrecorded = new RangeSet();

  Damage(Disk disk, Segments segments, Consumer<String> warnings) {
    this.disk = disk;
    this.segments = segments;
    this.warnings = warnings;
  }

  void note(long from, long to) {
    unreported.add(from, to);
    unrecorded.add(from, to);
  }

  /** Reports what has been noted. */
  void report() {
    while (!unreported.isEmpty()) {
      long from = unreported.start(0);
      var files = segments.overlapping(from, segments.end()).iterator();
      Segment file = files.hasNext() ? files.next() : null;
      if (file != null && file.start() <= from) {
        reportIn(file);
        unreported.remove(from, file.end());
      } else {
        long to = Math.min(unreported.end(0), file == null ? Long.MAX_VALUE : file.start());
        warn(
            "%s bytes are missing %s"
                .formatted(
                    to - from, file == null ? "at the end of its log" : "before " + file.file()));
        unreported.remove(from, to);
      }
    }
  }

  private void reportIn(Segment file) {
    StringJoiner places = new StringJoiner(", ");
    long first = unreported.start(0);
    long last = first;
    int count = 0;
    for (; count < unreported.rangeCount() && unreported.start(count) < file.end(); count++) {
      long from = unreported.start(count);
      last = Math.min(unreported.end(count), file.end());
      if (count < MOST_PLACES_NAMED) {
        places.add((last - from) + " unreadable bytes at offset " + (from - file.start()));
      }
    }
    if (count > MOST_PLACES_NAMED) {
      places.add("and " + (count - MOST_PLACES_NAMED) + " more such places");
    }
    warn("%s has %s (%s)".formatted(file.file(), places, setAside(file, first, last)));
  }

  private String setAside(Segment file, long from, long to) {
    String copy = "damaged-" + HexFormat.of().toHexDigits(from);
    Disk.Step step = new Disk.Copy(file.file(), from - file.start(), to - from, copy);
    Disk.Job job = disk.start(List.of(step, new Disk.SyncFolder()));
    job.await();
    String failure = job.failure();
    return failure == null ? "copied to " + copy : "not copied aside: " + failure;
  }

  void warn(String what) {
    warnings.accept(
        "the store %s is damaged: %s; any record there is lost, and all others are kept"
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
}
