package io.dunlin.core.link;

import io.dunlin.core.base.RangeSet;
import io.dunlin.core.coding.BlockCode;
import io.dunlin.core.wire.Ack;
import io.dunlin.core.wire.ChannelHeader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The blocks that a channel can still repair, and the rows that acknowledgements call for. */
final class RepairWindow {
  private static final int MAX_BYTES = 12 << 20;
  private static final int MAX_SOURCES =
      ChannelHeader.MAX_UNSETTLED_SOURCES - BlockCode.MAX_SOURCES;

  private final ArrayDeque<SentBlock> blocks = new ArrayDeque<>();
  private long top;
  private long bytes;
  private boolean rowsMayBeDue;

  long top() {
    return top;
  }

  long floor() {
    return blocks.isEmpty() ? top : blocks.getFirst().start();
  }

  boolean isFull() {
    return top - floor() >= MAX_SOURCES || bytes >= MAX_BYTES;
  }

  @Nullable SentBlock newest() {
    return blocks.peekLast();
  }

  /**
   * Adds a source, and returns its block. A block's audience is fixed, since a newcomer would lack
   * its earlier sources.
   *
   * @param widen whether a new block keeps the last one's audience too, so that streams which take
   *     turns can share blocks
   * @param scarce whether airtime is too dear for short sources to share the rows of long ones
   */
  SentBlock add(byte[] source, List<Recipient> audience, boolean widen, boolean scarce) {
    SentBlock block = newest();
    if (block == null
        || block.isFull()
        || !block.audience().containsAll(audience)
        || (scarce && block.isUnlike(source.length))) {
      List<Recipient> all = new ArrayList<>(audience);
      if (block != null && widen && !block.isFull()) {
        block.audience().stream().filter(it -> !audience.contains(it)).forEach(all::add);
      }
      block = new SentBlock(top, all);
      blocks.add(block);
    }
    block.add(source);
    top++;
    bytes += source.length;
    return block;
  }

  /**
   * Settles what a recipient has, and marks rows as due for what it lacks.
   *
   * @param arrivedUpTo the last datagram that had reached it or been lost, when it wrote this
   */
  void onAck(Recipient recipient, Ack ack, long arrivedUpTo, boolean generous, boolean filling) {
    long settled = Math.min(ack.top(), top);
    RangeSet missing = ack.missing();
    boolean holed = false;
    if (!missing.isEmpty()) {
      for (SentBlock block : blocks) {
        // A receiver that has lost its state lacks sources that it once had, and needs rows for
        // them.
        long first = block.end() > recipient.settledTop() ? missing.next(block.start()) : -1;
        if (first >= 0 && first < block.end() && block.audience().contains(recipient)) {
          settled = Math.min(settled, first);
          int lacking = 0;
          for (long at = first; at >= 0 && at < block.end(); at = missing.next(at + 1)) {
            lacking++;
          }
          if (!holed) {
            holed = true;
            int rows = block.rowsSentUpTo(ack.sequence(), recipient);
            recipient.headway().onShortfall(block, first, lacking, rows);
          }
          int shortfall = lacking - block.rowsSentAfter(arrivedUpTo, recipient);
          if (shortfall > 0 && !(filling && block.equals(newest()) && !block.isFull())) {
            int rows = Parity.rowsToMend(shortfall, recipient.loss(), generous);
            block.layerFor(recipient).needRows(rows, true);
            rowsMayBeDue = true;
          }
        }
      }
    }
    if (!holed) {
      recipient.headway().onNothingMissing();
    }
    recipient.onSettled(settled);
    dropSettled();
  }

  void needParity(Layer layer, int rows) {
    layer.needRows(rows, false);
    rowsMayBeDue |= rows > 0;
  }

  /** A layer of the oldest block with a row due. */
  @Nullable Layer nextToRepair() {
    if (rowsMayBeDue) {
      for (SentBlock block : blocks) {
        Layer layer = block.dueLayer();
        if (layer != null) {
          return layer;
        }
      }
      rowsMayBeDue = false;
    }
    return null;
  }

  void remove(Recipient recipient) {
    blocks.forEach(block -> block.remove(recipient));
    dropSettled();
  }

  private void dropSettled() {
    while (!blocks.isEmpty() && blocks.getFirst().isSettled()) {
      bytes -= blocks.removeFirst().bytes();
    }
  }
}
