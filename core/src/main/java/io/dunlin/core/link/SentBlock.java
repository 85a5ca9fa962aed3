package io.dunlin.core.link;

import io.dunlin.core.coding.BlockCode;
import java.util.ArrayList;
import java.util.List;

/** Consecutive sources of a channel, kept until their whole audience has them. */
final class SentBlock {
  private final long start;
  private final List<Recipient> audience;
  private final List<byte[]> sources = new ArrayList<>();
  private final List<Long> recentRowSequences = new ArrayList<>();
  private int bytes;
  private int longestSource;
  private int rowsIssued;
  private int covered;
  private int rowsDue;
  private boolean calledFor;

  SentBlock(long start, List<Recipient> audience) {
    this.start = start;
    this.audience = audience;
  }

  long start() {
    return start;
  }

  long end() {
    return start + sources.size();
  }

  int count() {
    return sources.size();
  }

  int bytes() {
    return bytes;
  }

  int rowBytes() {
    return longestSource + BlockCode.OVERHEAD_BYTES;
  }

  List<Recipient> audience() {
    return audience;
  }

  boolean isFull() {
    return sources.size() == BlockCode.MAX_SOURCES;
  }

  /** Whether some row covers every source so far. */
  boolean isCovered() {
    return covered == sources.size();
  }

  boolean isSettled() {
    for (Recipient recipient : audience) {
      if (recipient.isOwed() && recipient.settledTop() < end()) {
        return false;
      }
    }
    return true;
  }

  void add(byte[] source) {
    sources.add(source);
    bytes += source.length;
    longestSource = Math.max(longestSource, source.length);
  }

  int rowsDue() {
    return rowsDue;
  }

  /** One row mends a different loss at each receiver, so the neediest one sets the number. */
  void needRows(int rows, boolean byAck) {
    calledFor = byAck;
    rowsDue = Math.max(rowsDue, rows);
  }

  /** Whether the rows that are due answer an acknowledgement. */
  boolean isCalledFor() {
    return calledFor;
  }

  int rowsSentAfter(long sequence) {
    int rows = 0;
    for (long sent : recentRowSequences) {
      rows += sent > sequence ? 1 : 0;
    }
    return rows;
  }

  int rowsSentUpTo(long sequence) {
    return rowsIssued - rowsSentAfter(sequence);
  }

  int nextRow() {
    return rowsIssued % BlockCode.MAX_ROWS;
  }

  /**
   * Makes row {@link #nextRow} over the sources so far, to be sent as datagram {@code sequence}.
   */
  byte[] issueRow(long sequence) {
    byte[] row = BlockCode.repair(sources, sources.size(), nextRow());
    rowsIssued++;
    covered = sources.size();
    rowsDue = Math.max(0, rowsDue - 1);
    if (recentRowSequences.size() == 2 * BlockCode.MAX_SOURCES) {
      recentRowSequences.remove(0);
    }
    recentRowSequences.add(sequence);
    return row;
  }
}
