package io.dunlin.core.lock.walk;

import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.wire.Frame;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The protocol's one message: a bid on a lap from its origin and back. Each node adds to it. */
final class Walker implements Frame {
  private static final int FRAME_HEADER_BYTES = 3;
  private static final int MAX_NAME_BYTES = 64;

  /** Names a lap: the incarnation that sent it, which of its searches, and which of their laps. */
  record Lap(NodeId origin, long search, long number) {}

  /**
   * Why a bid must fail.
   *
   * @param permits how many that node says the lock has, or {@link #OTHER_ROSTER}, which from a
   *     node with the bidder's own name means that the name is used twice
   */
  record Objection(String node, int permits) {
    static final int OTHER_ROSTER = 0;
  }

  final Lap lap;
  final long roster;
  final Bid bid;

  /** The members that have stood aside for this bid. Nothing is ever taken out. */
  final BitSet permitted = new BitSet();

  /** The members that, on this lap, held the lock or had an older bid. */
  final BitSet refused = new BitSet();

  /** The members whose permission is needed however many others give theirs: see {@link Terms}. */
  final BitSet required = new BitSet();

  Trail trail;

  /** The highest Lamport clock met. */
  long clock;

  int hops;
  @Nullable Objection objection;

  Walker(Lap lap, long roster, Bid bid, Trail trail) {
    this.lap = lap;
    this.roster = roster;
    this.bid = bid;
    this.trail = trail;
  }

  static Walker read(WireReader in) {
    Lap lap = new Lap(NodeId.read(in), in.offset(), in.offset());
    Walker walker = new Walker(lap, in.i64(), Bid.read(in), new Trail(0));
    walker.clock = in.offset();
    walker.hops = in.varint(0xffff);
    if (in.u8() == 0) {
      walker.permitted.or(readMembers(in));
      walker.refused.or(readMembers(in));
      walker.required.or(readMembers(in));
    } else {
      String node = new String(in.raw(in.varint(MAX_NAME_BYTES)), StandardCharsets.UTF_8);
      walker.objection = new Objection(node, in.varint(LockSpec.MAX_PERMITS));
    }
    walker.trail = Trail.read(in);
    if (walker.bid.stamp() > walker.clock) {
      throw new MalformedException("a stamp ahead of its clock");
    }
    return walker;
  }

  /** How many hops a walk among this many nodes may take to get anywhere: the thesis's 20 each. */
  static int horizon(int nodes) {
    return 20 * nodes;
  }

  @Override
  public FrameType type() {
    return FrameType.WALK;
  }

  @Override
  public void writeBody(WireWriter out) {
    out.i64(lap.origin().bits()).varint(lap.search()).varint(lap.number()).i64(roster);
    bid.write(out);
    out.varint(clock).varint(hops);
    Objection raised = objection;
    if (raised == null) {
      out.u8(0).blob(permitted.toByteArray());
      out.blob(refused.toByteArray()).blob(required.toByteArray());
    } else {
      out.u8(1).string(raised.node()).varint(raised.permits());
    }
    trail.write(out, SAFE_BYTES - FRAME_HEADER_BYTES - out.size());
  }

  private static BitSet readMembers(WireReader in) {
    return BitSet.valueOf(in.raw(in.varint(Roster.MAX_MEMBERS / Byte.SIZE)));
  }
}
