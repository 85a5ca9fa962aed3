package io.dunlin.core.wire;

/**
 * A place between two messages of a stream, with all that is needed to read on from there.
 *
 * @param offset in bytes
 * @param number of the next message
 * @param stampMicros when the previous message was sent, on the origin's clock
 */
public record Position(long offset, long number, long stampMicros) {
  public static final Position START = new Position(0, 0, 0);

  static Position read(WireReader in) {
    return new Position(in.offset(), in.offset(), in.offset());
  }

  void write(WireWriter out) {
    out.varint(offset).varint(number).varint(stampMicros);
  }
}
