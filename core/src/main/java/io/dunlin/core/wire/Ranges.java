package io.dunlin.core.wire;

import io.dunlin.core.base.RangeSet;

/** A set of ranges on the wire: their count, then each one's distance from the last and length. */
public final class Ranges {
  private Ranges() {}

  public static void write(WireWriter out, RangeSet ranges) {
    out.varint(ranges.rangeCount());
    long previousEnd = 0;
    for (int i = 0; i < ranges.rangeCount(); i++) {
      out.varint(ranges.start(i) - previousEnd).varint(ranges.end(i) - ranges.start(i));
      previousEnd = ranges.end(i);
    }
  }

  public static RangeSet read(WireReader in) {
    RangeSet ranges = new RangeSet();
    long end = 0;
    for (int left = in.count(); left > 0; left--) {
      long start = end + in.varint();
      end = start + in.varint();
      if (end > WireReader.MAX_OFFSET) {
        throw new MalformedException("range out of bounds");
      }
      ranges.add(start, end);
    }
    return ranges;
  }
}
