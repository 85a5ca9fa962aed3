package io.dunlin.core.store;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What starts each frame of the log. Its checksum is bound to the store's salt and to the frame's
 * position, so bytes inside a message never pass for a frame, even if they were copied from a log.
 *
 * @param inBatch whether the frame counts only once a commit follows
 * @param unsynced how far before this frame the log was known to be synced
 */
record Header(
    int type, boolean inBatch, int kind, long id, int length, int unsynced, int bodyChecksum) {
  static final int BYTES = 24;
  static final int MAX_LENGTH = (1 << 28) - 1;
  static final int TYPE_OFFSET = 4;

  static final int PUT = 1;
  static final int FREE = 2;
  static final int COMMIT = 3;
  static final int JUMP = 4;
  static final int REPORTED = 5;

  /** As {@code unsynced}: too far to say. */
  static final int FAR = Integer.MAX_VALUE;

  private static final int IN_BATCH = 0x80;

  /** The header at a position of the log, or null if these bytes are not one. */
  static @Nullable Header parse(byte[] bytes, int at, long salt, long position) {
    int typeByte = bytes[at + TYPE_OFFSET] & 0xff;
    int type = typeByte & ~IN_BATCH;
    if (type < PUT || type > REPORTED) {
      return null;
    }
    ByteBuffer fields = ByteBuffer.wrap(bytes);
    int length = fields.getInt(at + 12);
    if (length < 0
        || length > MAX_LENGTH
        || fields.getInt(at) != checksum(bytes, at, salt, position)) {
      return null;
    }
    return new Header(
        type,
        typeByte != type,
        bytes[at + 5] & 0xff,
        fields.getLong(at + 4) & ((1L << 48) - 1),
        length,
        fields.getInt(at + 16),
        fields.getInt(at + 20));
  }

  void encode(byte[] into, long salt, long position) {
    long typeByte = inBatch ? type | IN_BATCH : type;
    ByteBuffer fields = ByteBuffer.wrap(into);
    fields.putLong(4, typeByte << 56 | (long) kind << 48 | id);
    fields.putInt(12, length).putInt(16, unsynced).putInt(20, bodyChecksum);
    fields.putInt(0, checksum(into, 0, salt, position));
  }

  /** The position up to which the log was synced, for a frame at this position. */
  long syncedTo(long position) {
    return unsynced == FAR ? 0 : position - unsynced;
  }

  private static int checksum(byte[] bytes, int at, long salt, long position) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, at + TYPE_OFFSET, BYTES - TYPE_OFFSET);
    // The finaliser of SplitMix64. A CRC alone is linear, so a moved frame could be made to fit.
    long mixed = salt + position;
    mixed = (mixed ^ mixed >>> 30) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ mixed >>> 27) * 0x94d049bb133111ebL;
    return (int) crc.getValue() ^ (int) (mixed ^ mixed >>> 31);
  }
}
