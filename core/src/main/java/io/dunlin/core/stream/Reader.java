package io.dunlin.core.stream;

import io.dunlin.core.wire.Freshness;
import io.dunlin.core.wire.Position;
import io.dunlin.core.wire.RecordHeader;
import org.jspecify.annotations.Nullable;

/** One subscription's place in one stream. It turns the bytes back into messages, in order. */
final class Reader {
  /** The publisher's side of a reader, on this node or another. */
  interface Origin {
    /** When a message was sent, on this node's clock. */
    long toLocalNanos(long stampMicros);

    /** About how long ago a message was sent. */
    long ageMicros(long stampMicros, long now);

    /** Messages stamped before this were published before the subscription began. */
    long sinceMicros();

    void onProgress(Reader reader, long now);
  }

  private final Stream stream;
  private final StreamInfo info;
  private final Subscriber subscriber;
  private final Origin origin;
  private final RecordHeader header = new RecordHeader();
  private final Newest newest = new Newest();
  private long offset;
  private long number;
  private long stampMicros;

  /** The payload so far of a message that did not lie whole in one page. */
  private byte @Nullable [] partial;

  private int partialBytes;

  /** Where to go on from if the next byte is not here, since its origin has dropped it. */
  private Position resume;

  /** Each message below this has been delivered or reported missing, or was never due. */
  private long accountedFor;

  private long missed;
  private int unacknowledged;
  private boolean waitingItsTurn;
  private boolean closed;

  Reader(
      Stream stream,
      StreamInfo info,
      Subscriber subscriber,
      Origin origin,
      long firstNumber,
      Position start,
      long now) {
    this.stream = stream;
    this.info = info;
    this.subscriber = subscriber;
    this.origin = origin;
    this.offset = start.offset();
    this.number = start.number();
    this.stampMicros = start.stampMicros();
    this.resume = start;
    this.accountedFor = firstNumber;
    stream.addReader(this);
    reportSkipped(now); // Now, since the stream may have ended before the inbox has room.
  }

  StreamInfo info() {
    return info;
  }

  Stream stream() {
    return stream;
  }

  long offset() {
    return offset;
  }

  /** The start of the record that it is at. */
  Position place() {
    long start = partial == null ? offset : offset - partialBytes - header.headerBytes();
    return new Position(start, number, stampMicros);
  }

  /** The end of what it can use, given a limit. It will skip a hole that the origin cannot fill. */
  long usefulUpTo(long limit) {
    long hole = stream.held().runEnd(offset);
    return hole < resume.offset() ? Math.min(hole, limit) : limit;
  }

  /** How many of the stream's messages are behind it. */
  long received() {
    return number;
  }

  long acknowledged() {
    return number - unacknowledged;
  }

  long missed() {
    return missed;
  }

  /**
   * Grows while this stream's messages wait behind others that the subscriber is working through.
   * It is 0 only while this waits for bytes.
   */
  long turnover() {
    return waitingItsTurn || unacknowledged > 0 ? 1 + subscriber.acknowledged() : 0;
  }

  /** Whether it is held up by missing bytes, and not by its subscriber. */
  boolean isStarved() {
    return !waitingItsTurn;
  }

  void wake() {
    if (!waitingItsTurn && !closed) {
      waitingItsTurn = true;
      subscriber.enqueue(this, info.priority());
    }
  }

  /** The origin has dropped all before this position. */
  void onFloor(Position floor) {
    if (floor.offset() > resume.offset()) {
      resume = floor;
      stream.supply().onDemandChanged();
      wake();
    }
  }

  /** The origin is gone: reports as missing whatever it is known to have published beyond here. */
  void abandon(long published, long now) {
    boolean moreExists = stream.head() > offset || partial != null;
    reportGapUpTo(Math.max(published, moreExists ? number + 1 : number), now);
  }

  void onAcknowledged(int messages, long now) {
    unacknowledged -= messages;
    if (!closed) {
      origin.onProgress(this, now);
    }
  }

  void close() {
    closed = true;
    partial = null;
    stream.removeReader(this);
  }

  /** Delivers about this many bytes, and says whether it could go on. */
  boolean read(int budgetBytes, long now) {
    long from = offset;
    boolean more = !closed;
    while (more && offset - from < budgetBytes && subscriber.hasCredit()) {
      more =
          skipStale(now)
              || (partial == null ? beginMessage(now) : continueMessage(partial, now))
              || skipDropped(now);
    }
    waitingItsTurn = more;
    if (offset != from) {
      stream.supply().onAdvance(from, offset);
      origin.onProgress(this, now);
    }
    return more;
  }

  private boolean beginMessage(long now) {
    if (!stream.parseHeader(offset, header)) {
      return false;
    }
    long start = offset + header.headerBytes();
    int length = header.payloadBytes();
    if (length > 0
        && length <= PagedBytes.restOfPage(start)
        && stream.held().containsAll(start, start + length)) {
      offset = start + length;
      deliver(stream.bytes().lend(start), PagedBytes.indexInPage(start), now);
    } else {
      try {
        partial = new byte[length];
      } catch (OutOfMemoryError e) {
        if (info.topic().startsWith(Topics.RESERVED)) {
          throw e; // A session cannot go on past a hole, and would be sent the same again.
        }
        skipTooLarge(now);
        return true;
      }
      offset = start;
      partialBytes = 0;
      continueMessage(partial, now);
    }
    return true;
  }

  private void skipTooLarge(long now) {
    jumpTo(header.after(place()));
    if (number > accountedFor && (isLatestOnly() || stampMicros >= origin.sinceMicros())) {
      missed++;
      subscriber.onGap(new Gap(info, number - 1, number - 1, true), now);
    }
    accountedFor = Math.max(accountedFor, number);
  }

  private boolean continueMessage(byte[] payload, long now) {
    int length =
        (int) Math.min(stream.held().runEnd(offset) - offset, payload.length - partialBytes);
    stream.bytes().read(offset, payload, partialBytes, length);
    offset += length;
    partialBytes += length;
    if (partialBytes == payload.length) {
      partial = null;
      deliver(payload, 0, now);
    }
    return length > 0;
  }

  private void deliver(byte[] bytes, int from, long now) {
    stampMicros += header.elapsedMicros();
    long sequence = number++;
    if (sequence < accountedFor) {
      return;
    }
    accountedFor = number;
    if (header.ttlMillis() != 0) {
      stream.learnFreshness(Freshness.PERISHABLE);
    }
    if (isLatestOnly() && isNextHeld()) {
      subscriber.onSuperseded(1);
    } else if (isLatestOnly() || stampMicros >= origin.sinceMicros()) {
      long sentNanos = Math.min(now, origin.toLocalNanos(stampMicros));
      Delivery delivery =
          new Delivery(
              info,
              sequence,
              sentNanos,
              header.ttlMillis(),
              bytes,
              from,
              header.payloadBytes(),
              isLatestOnly() ? newest : null);
      if (isLatestOnly()) {
        newest.sequence = sequence;
      }
      // Time spent waiting for a slow subscriber counts, since the message is no less late for it.
      if (stream.deadlineMillis() > 0
          && origin.ageMicros(stampMicros, now) > stream.deadlineMillis() * 1000L) {
        subscriber.onLate(info, now);
      }
      unacknowledged += subscriber.deliver(this, delivery, now) ? 1 : 0;
    }
  }

  private boolean isLatestOnly() {
    return stream.freshness() == Freshness.LATEST_ONLY;
  }

  private boolean isNextHeld() {
    RecordHeader next = new RecordHeader();
    return stream.parseHeader(offset, next)
        && stream.held().runEnd(offset) >= offset + next.headerBytes() + next.payloadBytes();
  }

  private boolean skipStale(long now) {
    Position live = stream.freshness() == Freshness.LASTING ? null : stream.stale().after(offset);
    // Another child's feed may have found a record superseded that this reader has begun.
    if (live == null || (isLatestOnly() && partial != null && stream.held().contains(offset))) {
      return false;
    }
    jumpTo(live);
    passOver(number, now);
    return true;
  }

  private void jumpTo(Position place) {
    partial = null;
    offset = place.offset();
    number = Math.max(number, place.number());
    stampMicros = place.stampMicros();
    stream.supply().onDemandChanged();
  }

  /** Accounts for messages that were not wanted any more, so they are no gap. */
  private void passOver(long end, long now) {
    if (end > accountedFor) {
      if (isLatestOnly()) {
        subscriber.onSuperseded(end - accountedFor);
      } else {
        subscriber.onExpired(info, end - accountedFor, now);
      }
      accountedFor = end;
    }
  }

  private boolean skipDropped(long now) {
    if (offset >= resume.offset()) {
      return false;
    }
    jumpTo(resume);
    reportSkipped(now);
    return true;
  }

  private void reportSkipped(long now) {
    if (isLatestOnly()) {
      passOver(number, now);
    } else if (stampMicros < origin.sinceMicros()) {
      accountedFor = Math.max(accountedFor, number); // None of them was due.
    }
    reportGapUpTo(number, now);
  }

  private void reportGapUpTo(long end, long now) {
    if (end > accountedFor && !closed) {
      missed += end - accountedFor;
      subscriber.onGap(new Gap(info, accountedFor, end - 1), now);
      accountedFor = end;
    }
  }
}
