package io.dunlin.core.stream;

import io.dunlin.core.base.RangeSet;
import io.dunlin.core.coding.Stripes;
import io.dunlin.core.wire.Haul;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/**
 * The stripes of one stream that have yet to make bytes. Each is kept by the number of its group,
 * and all else here counts in bytes of the stream.
 */
final class StripeStore {
  private final int needed;
  private final PagedBytes[] stripes = new PagedBytes[Haul.MAX_STRIPES];

  StripeStore(int needed) {
    this.needed = needed;
    for (int i = 0; i < stripes.length; i++) {
      stripes[i] = new PagedBytes(new SparePages(0));
    }
  }

  int needed() {
    return needed;
  }

  /** Takes a run of one stripe, and hands over whatever bytes that completes, with their offset. */
  void add(int stripe, long offset, byte[] coded, ObjLongConsumer<byte[]> decoded) {
    long group = offset / needed;
    long last = group + coded.length;
    stripes[stripe].write(group, coded, 0, coded.length);
    while (group < last) {
      long end = last;
      int present = 0;
      for (PagedBytes each : stripes) {
        RangeSet held = each.held();
        long change = held.contains(group) ? held.runEnd(group) : held.next(group);
        present += held.contains(group) ? 1 : 0;
        end = change > group ? Math.min(end, change) : end;
      }
      if (present >= needed) {
        decoded.accept(decode(group, (int) (end - group)), group * needed);
        for (PagedBytes each : stripes) {
          each.discard(group, end);
        }
      }
      group = end;
    }
  }

  /** The bytes that one stripe is held for. */
  RangeSet covered(int stripe) {
    RangeSet groups = stripes[stripe].held();
    RangeSet bytes = new RangeSet();
    for (int i = 0; i < groups.rangeCount(); i++) {
      bytes.add(groups.start(i) * needed, groups.end(i) * needed);
    }
    return bytes;
  }

  /**
   * A stripe from the group that holds one byte, up to the group that holds the byte before
   * another.
   */
  byte[] read(int stripe, long from, long to) {
    byte[] coded = new byte[(int) ((to + needed - 1) / needed - from / needed)];
    stripes[stripe].read(from / needed, coded, 0, coded.length);
    return coded;
  }

  /** Drops each group that has none of these bytes. */
  void retain(RangeSet bytes) {
    for (PagedBytes stripe : stripes) {
      RangeSet unneeded = stripe.held().copy();
      for (int i = 0; i < bytes.rangeCount(); i++) {
        unneeded.remove(bytes.start(i) / needed, (bytes.end(i) + needed - 1) / needed);
      }
      for (int i = 0; i < unneeded.rangeCount(); i++) {
        stripe.discard(unneeded.start(i), unneeded.end(i));
      }
    }
  }

  private byte[] decode(long group, int groups) {
    Map<Integer, byte[]> present = new LinkedHashMap<>();
    for (int i = 0; i < stripes.length && present.size() < needed; i++) {
      if (stripes[i].held().contains(group)) {
        present.put(i, read(i, group * needed, (group + groups) * needed));
      }
    }
    return Stripes.decode(present);
  }
}
