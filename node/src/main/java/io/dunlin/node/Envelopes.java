package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.message.Envelope;
import io.dunlin.core.wire.MalformedException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** The checks that every message passes on its way in and out. */
final class Envelopes {
  private static final int MAX_PRIORITY = 9;

  private Envelopes() {}

  static byte[] ofText(String text) {
    requireFits(text.length() <= Publisher.MAX_BODY_BYTES);
    return Envelope.encodeText(text);
  }

  static byte[] ofBytes(byte[] bytes) {
    requireFits(bytes.length <= Publisher.MAX_BODY_BYTES);
    return Envelope.encodeBytes(bytes);
  }

  static void checkSize(byte[] envelope, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, envelope.length);
    if (length > Publisher.MAX_BODY_BYTES) {
      requireFits(
          length <= Engine.MAX_PAYLOAD_BYTES
              && Envelope.decode(envelope, offset, length).bodyLength()
                  <= Publisher.MAX_BODY_BYTES);
    }
  }

  static void checkPriority(int priority) {
    if (priority < 0 || priority > MAX_PRIORITY) {
      throw new UsageException("priority " + priority + " is out of range; use 0 to 9");
    }
  }

  static void checkTtl(long ttlMillis) {
    if (ttlMillis < 0) {
      throw new UsageException("the time to live is negative; give zero for none");
    }
  }

  /** Less than a millisecond must not round to zero, which means for ever. */
  static long ttlMillis(Duration ttl) {
    if (ttl.isZero()) {
      return 0;
    }
    return ttl.isNegative() ? -1 : Math.max(1, TimeUnit.MILLISECONDS.convert(ttl));
  }

  static Envelope decode(byte[] bytes, int offset, int length, Object message) {
    try {
      return Envelope.decode(bytes, offset, length);
    } catch (MalformedException e) {
      throw new DunlinException(
          "message " + message + " is unreadable (" + e.getMessage() + "); check its sender", e);
    }
  }

  private static void requireFits(boolean fits) {
    if (!fits) {
      throw new UsageException("the message is over the limit of 128 MiB; send it in parts");
    }
  }
}
