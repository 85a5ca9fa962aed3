package io.dunlin.core.store;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Finds the intact frames of a log that is being opened. */
final class Scanner {
  static final long NONE = Long.MAX_VALUE;

  private static final int WINDOW_BYTES = 64 << 10;

  private final long salt;
  private final Segments segments;
  private final byte[] window = new byte[WINDOW_BYTES];
  private final byte[] zeros = new byte[WINDOW_BYTES];
  private final CRC32C checksum = new CRC32C();
  private long windowStart = -WINDOW_BYTES;
  private long usedEnd;

  Scanner(long salt, Segments segments) {
    this.salt = salt;
    this.segments = segments;
  }

  /** After a search that found no more frames, only zeros follow this position. */
  long usedEnd() {
    return Math.min(usedEnd, segments.end());
  }

  /** The header of the frame at a position, if the whole frame is intact. */
  @Nullable Header intactAt(long position) {
    Header header = headerAt(position);
    return header != null && hasBody(position, header) ? header : null;
  }

  /** The first intact frame at or after a position, or {@link #NONE}. */
  long nextIntact(long from) {
    // A frame's type is never zero, so only bytes that are not can be one.
    for (long at = nextUsed(from); at != NONE; at = nextUsed(at + 1)) {
      long position = at - Header.TYPE_OFFSET;
      Header header = position < from ? null : headerAt(position);
      if (header != null) {
        if (hasBody(position, header)) {
          return position;
        }
        from = position + Header.BYTES + header.length();
        at = from - 1;
      }
    }
    return NONE;
  }

  long longAt(long position) {
    return ByteBuffer.wrap(window).getLong(load(position, Long.BYTES));
  }

  private @Nullable Header headerAt(long position) {
    Header header = Header.parse(window, load(position, Header.BYTES), salt, position);
    if (header != null) {
      usedEnd = Math.max(usedEnd, position + Header.BYTES + header.length());
    }
    return header;
  }

  private boolean hasBody(long position, Header header) {
    long end = position + Header.BYTES + header.length();
    checksum.reset();
    for (long at = position + Header.BYTES; at < end; ) {
      int from = load(at, 1);
      int length = (int) Math.min(end - at, WINDOW_BYTES - from);
      checksum.update(window, from, length);
      at += length;
    }
    return end <= segments.end() && (int) checksum.getValue() == header.bodyChecksum();
  }

  private long nextUsed(long position) {
    while (position < segments.end()) {
      int from = load(position, 1);
      int skipped =
          window[from] != 0
              ? 0
              : Arrays.mismatch(window, from, WINDOW_BYTES, zeros, from, WINDOW_BYTES);
      if (skipped >= 0) {
        usedEnd = Math.max(usedEnd, position + skipped + 1);
        return position + skipped;
      }
      position = segments.nextHeld(windowStart + WINDOW_BYTES);
    }
    return NONE;
  }

  /** Brings bytes into the window, and returns where in it they start. */
  private int load(long position, int length) {
    if (position < windowStart || position + length > windowStart + WINDOW_BYTES) {
      windowStart = position;
      segments.read(position, window, 0, WINDOW_BYTES);
    }
    return (int) (position - windowStart);
  }
}
