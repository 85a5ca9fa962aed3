package io.dunlin.core.store;

import io.dunlin.core.wire.WireWriter;
import java.util.zip.CRC32C;

/** Adds frames and batches to the log, and holds back a writer that outruns the disk. */
final class Appender {
  private static final long BLOCKING_BYTES = 8 << 20;
  private static final long FATAL_BYTES = 64 << 20;
  private static final int SLICE_BYTES = 256 << 10;
  private static final byte[] EMPTY = {};

  private final String location;
  private final long salt;
  private final WriteBuffer buffer;
  private final Flusher flusher;
  private final Space space;
  private final byte[] header = new byte[Header.BYTES];
  private final CRC32C checksum = new CRC32C();
  private int depth;
  private boolean uncommitted;
  private boolean abandoned;
  private int bodyLeft;

  Appender(String location, long salt, WriteBuffer buffer, Flusher flusher, Space space) {
    this.location = location;
    this.salt = salt;
    this.buffer = buffer;
    this.flusher = flusher;
    this.space = space;
  }

  boolean isInBatch() {
    return depth > 0;
  }

  void atomically(Runnable changes) {
    long before = buffer.head();
    boolean finished = false;
    depth++;
    try {
      changes.run();
      finished = true;
    } finally {
      depth--;
      abandoned |= !finished && buffer.head() != before;
    }
    if (depth == 0 && uncommitted) {
      uncommitted = false;
      frame(Header.COMMIT, 0);
    }
  }

  void frame(int type, long id) {
    begin(type, 0, id, 0, 0);
  }

  void frame(int type, long id, WireWriter body) {
    frame(type, 0, id, body, EMPTY, 0, 0);
  }

  /** Returns the frame's position. */
  long frame(int type, int kind, long id, WireWriter head, byte[] body, int offset, int length) {
    checksum.reset();
    checksum.update(head.array(), 0, head.size());
    checksum.update(body, offset, length);
    long position = begin(type, kind, id, head.size() + length, (int) checksum.getValue());
    body(head.array(), 0, head.size());
    body(body, offset, length);
    return position;
  }

  /** Starts a frame, whose {@link #body} must follow, and returns its position. */
  long begin(int type, int kind, long id, int length, int bodyChecksum) {
    checkWhole();
    if (length < 0 || length > Header.MAX_LENGTH) {
      throw new IllegalArgumentException("a record must be shorter than 256 MiB");
    }
    long position = buffer.head();
    int unsynced = (int) Math.min(Header.FAR, position - flusher.durable());
    new Header(type, depth > 0, kind, id, length, unsynced, bodyChecksum)
        .encode(header, salt, position);
    uncommitted = depth > 0;
    bodyLeft = Header.BYTES + length;
    body(header, 0, Header.BYTES);
    return position;
  }

  void body(byte[] bytes, int at, int length) {
    for (int done = 0; done < length; done += SLICE_BYTES) {
      int slice = Math.min(SLICE_BYTES, length - done);
      buffer.append(bytes, at + done, slice);
      bodyLeft -= slice;
      if (bodyLeft == 0 && depth == 0) {
        flusher.markBoundary();
      }
      flusher.onAppend();
      if (buffer.heldBytes() > BLOCKING_BYTES) {
        drain();
      }
    }
  }

  /** Goes on at a later position, and leaves the bytes between unused. */
  void jumpTo(long position) {
    frame(Header.JUMP, 0, new WireWriter().i64(position));
    buffer.skipTo(position);
    flusher.markBoundary();
  }

  /** Refuses to go on from half a batch or half a frame, which can be neither undone nor kept. */
  void checkWhole() {
    if (abandoned || bodyLeft != 0) {
      throw new IllegalStateException("an earlier fault cut a change to the store short");
    }
  }

  private void drain() {
    flusher.collect();
    if (buffer.heldBytes() > BLOCKING_BYTES && !flusher.isFailing()) {
      space.secure(0);
      flusher.syncNow();
    }
    if (buffer.heldBytes() > FATAL_BYTES) {
      abandoned = true;
      throw new StoreException(
          "too much waits to be written to the store "
              + location
              + "; free some space or mend the disk, and restart");
    }
  }
}
