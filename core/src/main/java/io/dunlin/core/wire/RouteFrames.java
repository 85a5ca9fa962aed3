package io.dunlin.core.wire;

import java.util.ArrayList;
import java.util.List;

/** The frames that build routes, and the one that follows them. */
@SuppressWarnings("ArrayRecordComponent")
public final class RouteFrames {
  private RouteFrames() {}

  /**
   * ODMRP's join query. An origin floods one each round, for all of its topics.
   *
   * @param cost of the path from the origin to the node that sent this copy
   * @param forwarding whether that node already carries the origin's data
   * @param clockMicros the origin's time when this copy was sent, or a little earlier
   * @param periodMillis the longest wait for the next round; 0 if the origin is leaving
   * @param sought nodes that should answer, so that the origin gets a route to them
   * @param advert for the layer above: what the origin has to offer
   */
  public record Query(
      NodeId origin,
      long round,
      int cost,
      boolean forwarding,
      long clockMicros,
      int periodMillis,
      List<NodeId> sought,
      byte[] advert)
      implements Frame {
    public static final int MAX_COST = 1 << 20;
    public static final int MAX_SOUGHT = 16;
    private static final int MAX_ADVERT_BYTES = 200;

    public static Query read(WireReader in) {
      return new Query(
          NodeId.read(in),
          in.offset(),
          in.varint(MAX_COST),
          in.u8() != 0,
          in.offset(),
          in.varint(Integer.MAX_VALUE),
          readSought(in),
          in.raw(in.varint(MAX_ADVERT_BYTES)));
    }

    private static List<NodeId> readSought(WireReader in) {
      List<NodeId> sought = new ArrayList<>();
      for (int left = in.varint(MAX_SOUGHT); left > 0; left--) {
        sought.add(NodeId.read(in));
      }
      return sought;
    }

    public boolean leaving() {
      return periodMillis == 0;
    }

    @Override
    public FrameType type() {
      return FrameType.QUERY;
    }

    @Override
    public void writeBody(WireWriter out) {
      out.i64(origin.bits()).varint(round).varint(cost).u8(forwarding ? 1 : 0);
      out.varint(clockMicros).varint(periodMillis).varint(sought.size());
      sought.forEach(node -> out.i64(node.bits()));
      out.blob(advert);
    }
  }

  /** Keeps a place in an origin's forwarding group. */
  public record Join(NodeId origin) implements Frame {
    @Override
    public FrameType type() {
      return FrameType.JOIN;
    }

    @Override
    public void writeBody(WireWriter out) {
      out.i64(origin.bits());
    }
  }

  /** Ends that place, unless a want with a higher serial has overtaken it. */
  public record Prune(NodeId origin, long serial) implements Frame {
    public static Prune read(WireReader in) {
      return new Prune(NodeId.read(in), in.offset());
    }

    @Override
    public FrameType type() {
      return FrameType.PRUNE;
    }

    @Override
    public void writeBody(WireWriter out) {
      out.i64(origin.bits()).varint(serial);
    }
  }

  /** Says that the sender has lost its way to an origin, and needs a better offer than its own. */
  public record Solicit(NodeId origin, long round, int cost) implements Frame {
    public static Solicit read(WireReader in) {
      return new Solicit(NodeId.read(in), in.offset(), in.varint(Query.MAX_COST));
    }

    @Override
    public FrameType type() {
      return FrameType.SOLICIT;
    }

    @Override
    public void writeBody(WireWriter out) {
      out.i64(origin.bits()).varint(round).varint(cost);
    }
  }

  /** Asks an origin for a round after this one. */
  public record Refresh(long round) implements Frame {
    public static Refresh read(WireReader in) {
      return new Refresh(in.offset());
    }

    @Override
    public FrameType type() {
      return FrameType.REFRESH;
    }

    @Override
    public void writeBody(WireWriter out) {
      out.varint(round);
    }
  }

  /** Frames from one node to another, over any number of hops. */
  public record Routed(NodeId to, NodeId from, int hopsLeft, boolean hurried, byte[] frames)
      implements Frame {
    public static final int MAX_HOPS = 64;
    public static final int MAX_FRAMES_BYTES = SAFE_BYTES - 21;

    public static Routed read(WireReader in) {
      Routed routed =
          new Routed(
              NodeId.read(in), NodeId.read(in), in.u8(), in.u8() != 0, in.raw(in.remaining()));
      if (routed.frames.length > MAX_FRAMES_BYTES) {
        throw new MalformedException("routed frame too long");
      }
      return routed;
    }

    @Override
    public FrameType type() {
      return FrameType.ROUTED;
    }

    @Override
    public void writeBody(WireWriter out) {
      out.i64(to.bits()).i64(from.bits()).u8(hopsLeft).u8(hurried ? 1 : 0).raw(frames);
    }
  }
}
