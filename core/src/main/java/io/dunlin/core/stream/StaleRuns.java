package io.dunlin.core.stream;

import io.dunlin.core.base.RangeSet;
import io.dunlin.core.wire.Position;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The runs of a stream's records that are known to have expired or been superseded. */
final class StaleRuns {
  private static final int MAX_RUNS = 1024;

  private final RangeSet bytes = new RangeSet();
  private final NavigableMap<Long, Position> ends = new TreeMap<>();

  RangeSet bytes() {
    return bytes;
  }

  /** When there are too many it forgets the oldest, whose bytes can be wanted again. */
  void add(long from, Position to) {
    if (from < to.offset() && !bytes.containsAll(from, to.offset())) {
      bytes.add(from, to.offset());
      ends.subMap(from, to.offset()).clear();
      if (bytes.runEnd(from) == to.offset()) {
        ends.put(to.offset(), to);
      }
      if (bytes.rangeCount() > MAX_RUNS) {
        ends.remove(bytes.end(0));
        bytes.remove(0, bytes.end(0));
      }
    }
  }

  /** Where to go on from, if an offset lies in a run. */
  @Nullable Position after(long offset) {
    return bytes.contains(offset) ? ends.get(bytes.runEnd(offset)) : null;
  }
}
