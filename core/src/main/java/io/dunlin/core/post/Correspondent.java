package io.dunlin.core.post;

import io.dunlin.core.stream.Publication;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/** Another node: the stream to it, and what outlasts each session with it. */
final class Correspondent {
  private static final int TRIM_BYTES = 256 << 10;
  private static final int KEPT_BUFFER_BYTES = 16 << 10;

  final NodeId node;

  /** That of the latest session, open or not. */
  long epoch;

  /** That of the letters now arriving, or 0 after a loss. */
  long arrivingEpoch;

  /** The number of its latest stream to this node. An older one's letters are stale. */
  int arrivingStream;

  /** How often another node with its store id has taken its session's place. */
  int displacements;

  long closedAt;
  @Nullable Session session;
  @Nullable Publication stream;

  private WireWriter buffer = new WireWriter();
  private long untrimmedBytes;

  Correspondent(NodeId node) {
    this.node = node;
  }

  void write(Letter letter, long now) {
    if (stream == null) {
      return;
    }
    buffer.clear();
    letter.write(buffer.u8(letter.type().code()), now);
    stream.append(buffer.array(), 0, buffer.size(), 0, now);
    untrimmedBytes += buffer.size();
    if (untrimmedBytes >= TRIM_BYTES) {
      trim(now);
    }
    if (buffer.size() > KEPT_BUFFER_BYTES) {
      buffer = new WireWriter();
    }
  }

  /** Its one reader is the only one that there will be, so what that has read can go. */
  void trim(long now) {
    untrimmedBytes = 0;
    if (stream != null) {
      stream.dropRead(now);
    }
  }

  /** Whether it has every letter. If not, it is asked to say when it does. */
  boolean hasEverything(long now) {
    if (stream == null) {
      return true;
    }
    stream.requestConfirmation(now);
    return stream.subscribers() > 0 && stream.received() == stream.published();
  }

  void closeStream() {
    if (stream != null) {
      stream.close();
      stream = null;
    }
  }
}
