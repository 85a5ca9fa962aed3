package io.dunlin.core.wire;

/** One stream of one incarnation of a node. */
public record StreamId(NodeId origin, int number) {
  public static final int MAX_BYTES = 13;

  public static StreamId read(WireReader in) {
    return new StreamId(NodeId.read(in), in.varint(Integer.MAX_VALUE));
  }

  public WireWriter write(WireWriter out) {
    return out.i64(origin.bits()).varint(number);
  }
}
