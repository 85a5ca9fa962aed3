package io.dunlin.core.stream;

import io.dunlin.core.wire.Freshness;
import io.dunlin.core.wire.Position;
import io.dunlin.core.wire.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * Follows the records that a feed sends, to find those not worth their airtime. A stream is only
 * bytes to a relay, so this starts from a place that the child names, and stops at any hole.
 */
final class Sieve {
  /** A shorter run costs less to send than to skip. */
  private static final int WORTH_SKIPPING = 96;

  private final Stream stream;
  private final RecordHeader header = new RecordHeader();

  /** The start of the record that is being sent. */
  private Position place;

  /** Its end, once its header has been read. That header may since have left the cache. */
  private @Nullable Position end;

  private long expiryMicros;

  Sieve(Stream stream, Position place) {
    this.stream = stream;
    this.place = place;
  }

  Position place() {
    return place;
  }

  /** Moves to the record that holds an offset, as far as the headers on the way are here. */
  void advanceTo(long offset) {
    while (true) {
      Position next = stream.stale().after(place.offset());
      if (next == null) {
        next = end == null ? readHeader() : end;
      }
      if (next == null || next.offset() > offset) {
        return;
      }
      place = next;
      end = null;
    }
  }

  /** Notes any run of stale records that the byte at an offset belongs to. */
  void sift(long offset, long originMicros) {
    advanceTo(offset);
    Position live = end;
    if (live == null || place.offset() > offset || live.offset() <= offset) {
      return;
    }
    // A superseded record that has been begun is finished, or a slow link might finish none.
    if (expiryMicros > originMicros && !(place.offset() == offset && isSuperseded(live))) {
      return;
    }
    while (stream.parseHeader(live.offset(), header)) {
      Position after = header.after(live);
      if (header.expiryMicros(after) > originMicros && !isSuperseded(after)) {
        break;
      }
      live = after;
    }
    if (live.offset() - offset >= WORTH_SKIPPING) {
      stream.stale().add(place.offset(), live);
    }
  }

  /** Where to stop sending and sift again, so as not to begin a record that is superseded. */
  long pauseAfter(long offset) {
    return end != null && end.offset() > offset && isSuperseded(end)
        ? end.offset()
        : Long.MAX_VALUE;
  }

  private boolean isSuperseded(Position after) {
    return stream.freshness() == Freshness.LATEST_ONLY && stream.head() > after.offset();
  }

  private @Nullable Position readHeader() {
    if (stream.parseHeader(place.offset(), header)) {
      end = header.after(place);
      expiryMicros = header.expiryMicros(end);
    }
    return end;
  }
}
