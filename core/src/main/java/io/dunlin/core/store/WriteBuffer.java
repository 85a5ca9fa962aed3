package io.dunlin.core.store;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The end of the log, in memory. Bytes stay until they are synced, in case a write must repeat. */
final class WriteBuffer {
  private static final int CHUNK_BYTES = 32 << 10;

  private static final class Chunk {
    final byte[] bytes = new byte[CHUNK_BYTES];
    int size;
  }

  private final NavigableMap<Long, Chunk> chunks = new TreeMap<>();
  private @Nullable Chunk open;
  private long head;

  WriteBuffer(long head) {
    this.head = head;
  }

  /** The position of the first byte held. */
  long start() {
    return chunks.isEmpty() ? head : chunks.firstKey();
  }

  /** The position of the next byte. */
  long head() {
    return head;
  }

  long heldBytes() {
    return (long) chunks.size() * CHUNK_BYTES;
  }

  void append(byte[] bytes, int at, int length) {
    while (length > 0) {
      if (open == null || open.size == CHUNK_BYTES) {
        open = new Chunk();
        chunks.put(head, open);
      }
      int taken = Math.min(length, CHUNK_BYTES - open.size);
      System.arraycopy(bytes, at, open.bytes, open.size, taken);
      open.size += taken;
      head += taken;
      at += taken;
      length -= taken;
    }
  }

  void skipTo(long position) {
    open = null;
    head = position;
  }

  /** Copies bytes that were appended and are still held. */
  void read(long position, byte[] into, int at, int length) {
    while (length > 0) {
      Map.Entry<Long, Chunk> chunk = Objects.requireNonNull(chunks.floorEntry(position));
      int from = (int) (position - chunk.getKey());
      int taken = Math.min(length, CHUNK_BYTES - from);
      System.arraycopy(chunk.getValue().bytes, from, into, at, taken);
      position += taken;
      at += taken;
      length -= taken;
    }
  }

  void write(long from, long to, Segments segments) {
    long first = Objects.requireNonNullElse(chunks.floorKey(from), from);
    for (Map.Entry<Long, Chunk> chunk : chunks.subMap(first, to).entrySet()) {
      long start = Math.max(from, chunk.getKey());
      long end = Math.min(to, chunk.getKey() + chunk.getValue().size);
      if (start < end) {
        int at = (int) (start - chunk.getKey());
        segments.write(start, chunk.getValue().bytes, at, (int) (end - start));
      }
    }
  }

  /** Lets go of whole chunks before a position, but keeps the latest for readers. */
  void release(long position) {
    while (chunks.size() > 1
        && chunks.firstKey() + chunks.firstEntry().getValue().size <= position) {
      chunks.pollFirstEntry();
    }
  }
}
