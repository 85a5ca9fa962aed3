package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.NEVER;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.RangeSet;
import io.dunlin.core.coding.BlockDecoder;
import io.dunlin.core.wire.Ack;
import io.dunlin.core.wire.ChannelHeader;
import io.dunlin.core.wire.WireReader;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The receiving end of a channel: it rebuilds lost sources, and knows what to acknowledge. */
final class Inbound {
  /** How long after last being in a broadcast's audience a node still reports its losses. */
  private static final long FOLLOW = 3 * SECOND;

  private static final int MAX_REPORTED_RANGES = 48;

  /** Timing every pair of a torrent would cost more than it tells. */
  private static final int TORRENT_TIMING_GAP = 16;

  private static final int MOST_REMINDERS = 4;

  private final int channel;
  private final LossMeter meter = new LossMeter();
  private final Cadence cadence = new Cadence();
  private final RangeSet missing = new RangeSet();
  private final TreeMap<Long, Block> blocks = new TreeMap<>();
  private Block latest = new Block();
  private long latestStart = -1;
  private long sequence = -1;

  /** Of the newest datagram that was not an aside: its sequence, and its count of asides. */
  private long metered = -1;

  private int asides;
  private long arrivedAt = LONG_AGO;
  private long addressedAt = LONG_AGO;
  private long ackedAt = LONG_AGO;
  private long rowAt = LONG_AGO;
  private long top;
  private long floor;
  private int receivedBytes;
  private int pace;
  private int reminders = MOST_REMINDERS;
  private Due due = Due.NOTHING;

  /** How soon the sender needs an acknowledgement. */
  enum Due {
    NOTHING,
    IF_FREE,
    SOON,
    /** Something is missing. */
    TO_MEND,
    NOW
  }

  private static final class Block {
    final BlockDecoder decoder = new BlockDecoder();
    int extent;
  }

  Inbound(int channel) {
    this.channel = channel;
  }

  int channel() {
    return channel;
  }

  LossMeter meter() {
    return meter;
  }

  /** Whether rows have lately been coming, and may mend a hole unasked. */
  boolean hadRowWithin(long nanos, long now) {
    return now - rowAt < nanos;
  }

  /**
   * When to report unasked, over a path so short that a report or its repair is lost if nothing has
   * come within {@code retryNanos}. That is for a hole, or for a source that has missed its beat.
   */
  long reminderAt(long retryNanos) {
    if (reminders >= MOST_REMINDERS || cadence.isTorrent() || meter.lossCode() == 0) {
      return NEVER;
    }
    return Math.max(
        Math.max(ackedAt, addressedAt) + retryNanos,
        missing.isEmpty() ? cadence.overdueAt(top) : LONG_AGO);
  }

  void remind() {
    reminders++;
    raise(Due.NOW);
  }

  Due due() {
    return due == Due.TO_MEND && missing.isEmpty() ? Due.SOON : due;
  }

  /**
   * Notes a datagram's arrival, and returns the pace code that it measured, or 0.
   *
   * @param patienceNanos how long after reporting a hole to report it again
   */
  int onHeader(ChannelHeader header, boolean addressed, int bytes, long patienceNanos, long now) {
    boolean aside = header.has(ChannelHeader.ASIDE);
    receivedBytes += aside ? 0 : bytes;
    long skipped = metered < 0 ? 0 : header.sequence() - metered - 1;
    int timed = 0;
    if (aside) {
      skipped = 0;
    } else if (skipped < 0) {
      meter.onLateArrival();
    } else {
      boolean paired = skipped == 0 && header.has(ChannelHeader.PAIRED) && metered == sequence;
      if (paired && metered >= 0 && (!cadence.isTorrent() || metered % TORRENT_TIMING_GAP == 0)) {
        timed = Medium.paceCode(now - arrivedAt, bytes);
        pace = pace == 0 ? timed : Math.min(pace, timed);
      }
      skipped = Math.max(0, skipped - ((header.asides() - asides) & 0xff));
      meter.onArrival(skipped, now);
      metered = header.sequence();
      asides = header.asides();
    }
    if (header.sequence() > sequence) {
      sequence = header.sequence();
      arrivedAt = now;
    }
    if (header.floor() > floor) {
      floor = header.floor();
      missing.remove(0, floor);
      blocks.headMap(floor).clear();
    }
    rowAt = header.kind() == ChannelHeader.REPAIR ? now : rowAt;
    boolean source = header.kind() == ChannelHeader.SOURCE;
    // A new source is not a hole, and saying so here spares the set an entry on every datagram.
    missing.add(Math.max(top, floor), source ? header.top() - 1 : header.top());
    top = Math.max(top, header.top());

    if (source) {
      cadence.onSource(header.top(), now);
    }
    if (addressed) {
      addressedAt = now;
      reminders = 0;
      raise(header.kind() == ChannelHeader.PLAIN ? Due.IF_FREE : Due.SOON);
    }
    if (addressed && header.has(ChannelHeader.ACK_NOW)) {
      raise(Due.NOW);
    } else if ((skipped > 0 || now - ackedAt > patienceNanos)
        && !missing.isEmpty()
        && now - addressedAt < FOLLOW) {
      raise(Due.TO_MEND);
    }
    return timed;
  }

  /** Takes a source or a repair row, and lists each source that is new: it first, then others. */
  void onSymbol(ChannelHeader header, WireReader symbol, List<byte[]> sources) {
    long start = header.blockStart();
    if (start < floor) {
      return;
    }
    if (start != latestStart) {
      latest = blocks.computeIfAbsent(start, unused -> new Block());
      latestStart = start;
    }
    Block block = latest;
    block.extent = Math.max(block.extent, header.blockCount());
    byte[] bytes = symbol.raw(symbol.remaining());
    int index = header.blockCount() - 1;
    if (header.kind() == ChannelHeader.REPAIR) {
      block.decoder.addRepair(header.row(), header.blockCount(), bytes, sources::add);
    } else if (!block.decoder.has(index)) {
      sources.add(bytes);
      block.decoder.addSource(index, bytes, sources::add);
    }
    if (!sources.isEmpty() && !missing.isEmpty()) {
      long end = start + block.extent;
      for (long at = missing.next(start); at >= 0 && at < end; at = missing.next(at + 1)) {
        if (block.decoder.has((int) (at - start))) {
          missing.remove(at, at + 1);
        }
      }
    }
  }

  Ack ack(int senderTag, long now) {
    RangeSet needed = missing.copy();
    if (!needed.isEmpty()) {
      blocks.entrySet().forEach(block -> leaveOutCoveredByRows(block, needed));
    }
    long reportedTop = top;
    if (needed.rangeCount() > MAX_REPORTED_RANGES) {
      reportedTop = needed.start(MAX_REPORTED_RANGES);
      needed.remove(reportedTop, top);
    }
    int burst = (int) Math.min(255, 16 * meter.meanBurst());
    return new Ack(
        senderTag,
        channel,
        sequence,
        (now - arrivedAt) / MICRO,
        receivedBytes,
        reportedTop,
        needed,
        meter.lossCode(),
        burst,
        pace);
  }

  void onAckSent(long now) {
    ackedAt = now;
    due = Due.NOTHING;
    pace = 0;
  }

  /** Frees the blocks of a sender that has gone. */
  void release() {
    blocks.clear();
    latest = new Block();
    latestStart = -1;
    missing.clear();
    missing.add(floor, top);
    reminders = MOST_REMINDERS;
    due = Due.NOTHING;
  }

  /** Each row that waits in a decoder stands in for one missing source. */
  private static void leaveOutCoveredByRows(Map.Entry<Long, Block> entry, RangeSet needed) {
    BlockDecoder decoder = entry.getValue().decoder;
    int rows = decoder.rank() - decoder.known();
    for (int index = entry.getValue().extent - 1; rows > 0 && index >= 0; index--) {
      if (!decoder.has(index)) {
        needed.remove(entry.getKey() + index, entry.getKey() + index + 1);
        rows--;
      }
    }
  }

  private void raise(Due least) {
    if (due.compareTo(least) < 0) {
      due = least;
    }
  }
}
