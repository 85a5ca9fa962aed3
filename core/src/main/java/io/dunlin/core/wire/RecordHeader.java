package io.dunlin.core.wire;

/** What precedes each message's payload in a stream. One instance is parsed into many times. */
public final class RecordHeader {
  public static final int MAX_BYTES = 20;

  /** 128 MiB of body, and room for its headers. */
  public static final int MAX_PAYLOAD_BYTES = 129 << 20;

  private int headerBytes;
  private int payloadBytes;
  private long elapsedMicros;
  private long ttlMillis;

  /** Writes a header. The time since the previous message has a flag in its lowest bit. */
  public static void write(WireWriter out, int payloadBytes, long elapsedMicros, long ttlMillis) {
    out.varint(payloadBytes).varint(elapsedMicros << 1 | (ttlMillis == 0 ? 0 : 1));
    if (ttlMillis != 0) {
      out.varint(Math.min(ttlMillis, WireReader.MAX_OFFSET));
    }
  }

  /** Reads a header, and says whether all of it was there. */
  public boolean parse(byte[] bytes, int offset, int length) {
    WireReader in = new WireReader(bytes, offset, length);
    try {
      payloadBytes = in.varint(MAX_PAYLOAD_BYTES);
      long timing = in.offset();
      elapsedMicros = timing >>> 1;
      ttlMillis = (timing & 1) == 0 ? 0 : in.offset();
    } catch (MalformedException e) {
      return false;
    }
    headerBytes = in.position() - offset;
    return true;
  }

  /** The place after this record, given the place before it. */
  public Position after(Position start) {
    return new Position(
        start.offset() + headerBytes + payloadBytes,
        start.number() + 1,
        start.stampMicros() + elapsedMicros);
  }

  /** When it expires, on its origin's clock, given the place after it. */
  public long expiryMicros(Position after) {
    return ttlMillis == 0 ? Long.MAX_VALUE : after.stampMicros() + ttlMillis * 1000;
  }

  public int headerBytes() {
    return headerBytes;
  }

  public int payloadBytes() {
    return payloadBytes;
  }

  public long elapsedMicros() {
    return elapsedMicros;
  }

  public long ttlMillis() {
    return ttlMillis;
  }
}
