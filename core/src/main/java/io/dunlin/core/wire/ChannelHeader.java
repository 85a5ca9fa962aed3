package io.dunlin.core.wire;

import java.util.ArrayList;
import java.util.List;

/**
 * What a sealed datagram starts with, unless it is a handshake. A channel is all that one node
 * sends to one neighbour, or to one broadcast group.
 *
 * @param channel tells the channels of one session apart, since addresses can change
 * @param sequence rises with every datagram of the channel
 * @param asides how many of those went aside, this one included, modulo 256
 * @param top how many sources the channel has sent, this one included
 * @param floor the first source that the sender still repairs
 * @param blockStart the number of the first source in this source's or repair row's block
 * @param blockCount how many of the block's sources this row covers, or had been sent by this one
 * @param audience in a broadcast, the marks of those who should acknowledge it
 */
@SuppressWarnings("ArrayRecordComponent")
public record ChannelHeader(
    int flags,
    int channel,
    long sequence,
    int asides,
    long top,
    long floor,
    long blockStart,
    int blockCount,
    int row,
    int[] audience,
    List<Ack> acks) {

  /** The whole first byte of a datagram outside any channel. */
  public static final int HANDSHAKE = 0;

  /** Frames that nothing repairs. */
  public static final int PLAIN = 1;

  /** Frames that are a source symbol of a block. */
  public static final int SOURCE = 2;

  public static final int REPAIR = 3;
  public static final int BROADCAST = 1 << 2;
  public static final int ACK_NOW = 1 << 3;

  /** Sent right behind the previous datagram, so the time between them measures the link. */
  public static final int PAIRED = 1 << 4;

  /** In a broadcast, stands for an audience too long to list. */
  public static final int EVERYONE = 1 << 5;

  /** A row or a probe of a broadcast channel, which went to one node alone. */
  public static final int ASIDE = 1 << 6;

  /** Without this, the count of asides is 0 and is left out. */
  public static final int COUNTS_ASIDES = 1 << 7;

  public static final int MAX_BLOCK_SOURCES = 64;
  public static final int MAX_ROWS = 192;
  public static final int MAX_AUDIENCE = 8;
  public static final int MAX_UNSETTLED_SOURCES = 8192;

  /** The most that a header takes with no acknowledgements, given the size of its numbers. */
  public static int maxBytes(int channel, int numberBytes, int audience) {
    return (audience == 0 ? 9 : 10)
        + WireWriter.varintBytes(channel)
        + 2 * numberBytes
        + 2 * Math.min(audience, MAX_AUDIENCE);
  }

  public int kind() {
    return flags & 3;
  }

  public boolean has(int flag) {
    return (flags & flag) != 0;
  }

  /** Whether the node with this mark should acknowledge the datagram. */
  public boolean addresses(int mark) {
    boolean listed = !listsAudience(flags);
    for (int member : audience) {
      listed |= member == mark;
    }
    return listed;
  }

  /** A unicast's acknowledgements are about the channels of its reader, who has this tag. */
  public static ChannelHeader read(int flags, int readerTag, WireReader in) {
    int channel = in.varint(Integer.MAX_VALUE);
    long sequence = in.offset();
    int asides = (flags & COUNTS_ASIDES) == 0 ? 0 : in.u8();
    long top = in.offset();
    long floor = top - in.varint(MAX_UNSETTLED_SOURCES);
    long blockStart = top;
    int blockCount = 0;
    int row = 0;
    if ((flags & 3) == SOURCE) {
      blockCount = in.u8();
      blockStart = top - blockCount;
    } else if ((flags & 3) == REPAIR) {
      blockStart = top - in.varint(MAX_UNSETTLED_SOURCES);
      blockCount = in.u8();
      row = in.u8();
    }
    if ((flags & 3) == HANDSHAKE
        || blockCount > MAX_BLOCK_SOURCES
        || row >= MAX_ROWS
        || floor < 0
        || blockStart < floor
        || blockStart + blockCount > top
        || ((flags & 3) != PLAIN && blockCount == 0)) {
      throw new MalformedException("impossible channel header");
    }
    int[] audience = new int[listsAudience(flags) ? in.count() : 0];
    for (int i = 0; i < audience.length; i++) {
      audience[i] = in.u16();
    }
    List<Ack> acks = new ArrayList<>();
    for (int left = carriesAcks(flags) ? in.count() : 0; left > 0; left--) {
      acks.add(Ack.read((flags & BROADCAST) == 0 ? readerTag : in.i32(), in));
    }
    return new ChannelHeader(
        flags, channel, sequence, asides, top, floor, blockStart, blockCount, row, audience, acks);
  }

  public void write(WireWriter out) {
    out.u8(flags).varint(channel).varint(sequence);
    if (has(COUNTS_ASIDES)) {
      out.u8(asides);
    }
    out.varint(top).varint(top - floor);
    if (kind() == SOURCE) {
      out.u8(blockCount);
    } else if (kind() == REPAIR) {
      out.varint(top - blockStart).u8(blockCount).u8(row);
    }
    if (listsAudience(flags)) {
      out.varint(audience.length);
      for (int mark : audience) {
        out.u16(mark);
      }
    }
    if (carriesAcks(flags)) {
      out.varint(acks.size());
      for (Ack ack : acks) {
        ack.write(has(BROADCAST) ? out.i32(ack.senderTag()) : out);
      }
    }
  }

  private static boolean listsAudience(int flags) {
    return (flags & (BROADCAST | EVERYONE | ASIDE)) == BROADCAST;
  }

  private static boolean carriesAcks(int flags) {
    return (flags & BROADCAST) == 0 || (flags & 3) == PLAIN;
  }
}
