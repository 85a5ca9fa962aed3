package io.dunlin.core.queue;

import io.dunlin.core.post.Session;
import io.dunlin.core.queue.CarryLetters.Copy;
import io.dunlin.core.queue.CarryLetters.Fetch;
import io.dunlin.core.queue.CarryLetters.Standing;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * This node's fetching of one track: who has how much, who is sending, and any half of a message.
 */
final class Pull {
  final Track track;
  final Map<Session, Standing> standings = new LinkedHashMap<>(2);
  @Nullable Session source;

  /** The size of the message that there was no room for, or 0. */
  int blockedBytes;

  private byte @Nullable [] partial;
  private long partialNumber;
  private int partialBytes;

  Pull(Track track) {
    this.track = track;
  }

  boolean isAhead(Session session, boolean reading) {
    Standing standing = standings.get(session);
    return standing != null
        && standing.state().frontier() > track.frontier
        && (reading || standing.offered());
  }

  /** The publisher if it is ahead, since it has each message first; else whoever has most. */
  @Nullable Session best(boolean reading) {
    Session best = null;
    long most = 0;
    for (Map.Entry<Session, Standing> each : standings.entrySet()) {
      long has = each.getValue().publisher() ? Long.MAX_VALUE : each.getValue().state().frontier();
      if (has > most && isAhead(each.getKey(), reading)) {
        best = each.getKey();
        most = has;
      }
    }
    return best;
  }

  void fetchFrom(Session session, long now) {
    stop(now);
    source = session;
    int offset = partial != null && partialNumber == track.frontier ? partialBytes : 0;
    session.send(new Fetch(track.key, true, track.frontier, offset), now);
  }

  void stop(long now) {
    if (source != null) {
      source.send(new Fetch(track.key, false, 0, 0), now);
      source = null;
    }
  }

  int partialSize() {
    return partial == null ? 0 : partial.length;
  }

  void dropPartial() {
    partial = null;
  }

  /** Takes a piece of the message at the frontier, and returns that message once it is whole. */
  @Nullable Content assemble(Copy copy) {
    Content piece = copy.piece();
    if (piece.length() == copy.totalBytes()) {
      partial = null;
      return piece;
    }
    if (copy.offset() == 0) {
      partial = new byte[copy.totalBytes()];
      partialNumber = track.frontier;
      partialBytes = 0;
    }
    byte[] bytes = partial;
    if (bytes == null
        || bytes.length != copy.totalBytes()
        || partialNumber != track.frontier
        || copy.offset() > partialBytes) {
      return null;
    }
    System.arraycopy(piece.bytes(), piece.offset(), bytes, copy.offset(), piece.length());
    partialBytes = Math.max(partialBytes, copy.offset() + piece.length());
    if (partialBytes < bytes.length) {
      return null;
    }
    partial = null;
    return new Content(piece.terms(), piece.topic(), bytes, 0, bytes.length);
  }
}
