package io.dunlin.core.lock.table;

import io.dunlin.core.base.RangeSet;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.Ranges;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.LinkedHashMap;
import java.util.Map;

/** The numbers that each node has used, so that a late copy of a served request wins nothing. */
final class Numbers {
  /** A copy that outlives this many later nodes is released by its own node, or lapses. */
  private static final int MAX_NODES = 512;

  private static final int MAX_RANGES = 256;

  /** From the node heard of longest ago. */
  private final Map<NodeId, RangeSet> used = new LinkedHashMap<>();

  /** Notes a number, and says whether it is new. */
  boolean use(NodeId node, long number) {
    RangeSet ranges = used.remove(node);
    if (ranges == null) {
      ranges = new RangeSet();
    }
    used.put(node, ranges);
    if (used.size() > MAX_NODES) {
      used.remove(used.keySet().iterator().next());
    }
    boolean isNew = !ranges.contains(number);
    ranges.add(number, number + 1);
    if (ranges.rangeCount() > MAX_RANGES) {
      ranges.add(ranges.start(0), ranges.start(1));
    }
    return isNew;
  }

  void write(WireWriter out) {
    out.varint(used.size());
    used.forEach((node, ranges) -> Ranges.write(out.i64(node.bits()), ranges));
  }

  void restore(WireReader in) {
    used.clear();
    for (int left = in.count(); left > 0; left--) {
      used.put(NodeId.read(in), Ranges.read(in));
    }
  }
}
