package io.dunlin.core.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The files that hold the log's bytes, end to end. Damage may leave gaps between them. */
final class Segments {
  record Segment(String file, long start, long end) {
    long length() {
      return end - start;
    }
  }

  private final Disk disk;
  private final NavigableMap<Long, Segment> byStart = new TreeMap<>();
  private long end;

  Segments(Disk disk, Folder folder) {
    this.disk = disk;
    folder
        .segmentLengths()
        .forEach(
            (start, length) -> {
              Long next = folder.segmentLengths().higherKey(start);
              long stop = next == null ? start + length : Math.min(next, start + length);
              add(new Segment(folder.segmentName(start), start, stop));
            });
  }

  /** Where the first file starts. */
  long start() {
    return byStart.isEmpty() ? end : byStart.firstKey();
  }

  /** Where the next file will start. */
  long end() {
    return end;
  }

  /** Leaves a gap, if the log once went further than the files now do. */
  void endNoSoonerThan(long position) {
    end = Math.max(end, position);
  }

  void add(Segment segment) {
    byStart.put(segment.start(), segment);
    end = segment.end();
  }

  /** The files that hold any of a range, in order. */
  Collection<Segment> overlapping(long from, long to) {
    if (from >= to) {
      return List.of();
    }
    Map.Entry<Long, Segment> first = byStart.floorEntry(from);
    long fromKey = first != null && first.getValue().end() > from ? first.getKey() : from;
    return byStart.subMap(fromKey, to).values();
  }

  /** The end of the file that holds a position, or else of the next file, or else of all. */
  long endOfFileAt(long position) {
    var files = overlapping(position, end).iterator();
    return files.hasNext() ? files.next().end() : end;
  }

  /** The first position from this one that is in a file, or the end. */
  long nextHeld(long position) {
    var files = overlapping(position, end).iterator();
    return Math.max(position, files.hasNext() ? files.next().start() : end);
  }

  /** The first position in a range from which the files hold all the rest of it. */
  long afterLastGap(long from, long to) {
    long whole = from;
    long reached = from;
    for (Segment segment : overlapping(from, to)) {
      if (segment.start() > reached) {
        whole = segment.start();
      }
      reached = segment.end();
    }
    return reached < to ? to : whole;
  }

  long longestFile() {
    long longest = 0;
    for (Segment segment : byStart.values()) {
      longest = Math.max(longest, segment.length());
    }
    return longest;
  }

  boolean hasFileBefore(long position) {
    return !byStart.isEmpty() && byStart.firstEntry().getValue().end() <= position;
  }

  /** Forgets the files that end by a position, and returns them, the oldest first. */
  List<Segment> removeBefore(long position) {
    List<Segment> removed = new ArrayList<>();
    while (hasFileBefore(position)) {
      removed.add(byStart.pollFirstEntry().getValue());
    }
    return removed;
  }

  /** Forgets the files that start from a position, and returns them, the newest first. */
  List<String> removeFrom(long position) {
    List<String> removed = new ArrayList<>();
    while (!byStart.isEmpty() && byStart.lastKey() >= position) {
      Segment last = byStart.pollLastEntry().getValue();
      removed.add(last.file());
      end = last.start();
    }
    return removed;
  }

  /** Bytes in no file read as zeros. */
  void read(long position, byte[] into, int at, int length) {
    int done = 0;
    for (Segment segment : overlapping(position, position + length)) {
      int from = (int) Math.max(0, segment.start() - position);
      Arrays.fill(into, at + done, at + from, (byte) 0);
      done = (int) Math.min(length, segment.end() - position);
      disk.read(segment.file(), position + from - segment.start(), into, at + from, done - from);
    }
    Arrays.fill(into, at + done, at + length, (byte) 0);
  }

  /** Queues a write. Bytes that belong in no file are left out. */
  void write(long position, byte[] bytes, int at, int length) {
    for (Segment segment : overlapping(position, position + length)) {
      int from = (int) Math.max(0, segment.start() - position);
      int to = (int) Math.min(length, segment.end() - position);
      disk.write(segment.file(), position + from - segment.start(), bytes, at + from, to - from);
    }
  }
}
