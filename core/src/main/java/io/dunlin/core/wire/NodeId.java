package io.dunlin.core.wire;

import java.util.HexFormat;

/** One incarnation of a node: the first 64 bits of the session id that it drew when it started. */
public record NodeId(long bits) {
  public static NodeId read(WireReader in) {
    return new NodeId(in.i64());
  }

  /** The shortest form, used in lists of neighbours, where a clash costs only a datagram. */
  public int mark() {
    return (int) (bits >>> 48);
  }

  /** The short form that sealed datagrams carry. */
  public int tag() {
    return (int) (bits >>> 32);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof NodeId id && id.bits == bits;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(bits);
  }

  @Override
  public String toString() {
    return HexFormat.of().toHexDigits(bits);
  }
}
