package io.dunlin.core.wire;

/** A message inside a datagram: a type, a varint length and a body. */
public interface Frame {
  /** A frame of this size fits the smallest datagram that any link may have. */
  int SAFE_BYTES = 430;

  FrameType type();

  void writeBody(WireWriter out);

  default byte[] encode() {
    WireWriter body = new WireWriter();
    writeBody(body);
    return new WireWriter(1 + WireWriter.varintBytes(body.size()) + body.size())
        .u8(type().code())
        .varint(body.size())
        .raw(body.array(), 0, body.size())
        .toByteArray();
  }
}
