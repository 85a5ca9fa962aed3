package io.dunlin.core.stream;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.RangeSet;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.link.Link;
import io.dunlin.core.wire.Freshness;
import io.dunlin.core.wire.Haul;
import io.dunlin.core.wire.Position;
import io.dunlin.core.wire.RecordHeader;
import io.dunlin.core.wire.StreamFrames.Want;
import io.dunlin.core.wire.StreamId;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one node holds of one stream, and who takes it from there: neighbours through feeds, and
 * local subscriptions through readers. Origins, relays and subscribers all serve it the same way.
 */
final class Stream {
  /** Where the bytes come from. */
  interface Supply {
    /** A feed or a reader has come, gone or jumped, or wants something else. */
    void onDemandChanged();

    /** A feed or a reader has moved on from one offset to another. */
    void onAdvance(long from, long to);

    /** What the origin's clock shows, in microseconds, or a little less. */
    long originMicros(long now);
  }

  private final Context context;
  private final Heads heads;
  private final StreamId id;
  private final Supply supply;
  private final PagedBytes bytes;
  private final List<Feed> feeds = new ArrayList<>(0);
  private final List<Reader> readers = new ArrayList<>(0);
  private final Timer serving;
  private final StaleRuns stale = new StaleRuns();
  private Freshness freshness = Freshness.LASTING;
  private @Nullable StripeStore stripes;
  private int priority;
  private int deadlineMillis;
  private long head;

  Stream(Environment environment, StreamId id, Supply supply) {
    this.context = environment.context();
    this.heads = environment.heads();
    this.bytes = new PagedBytes(environment.sparePages());
    this.id = id;
    this.supply = supply;
    this.serving = context.timer(this::serve);
  }

  StreamId id() {
    return id;
  }

  Supply supply() {
    return supply;
  }

  PagedBytes bytes() {
    return bytes;
  }

  RangeSet held() {
    return bytes.held();
  }

  List<Feed> feeds() {
    return feeds;
  }

  List<Reader> readers() {
    return readers;
  }

  int priority() {
    return priority;
  }

  void setPriority(int priority) {
    this.priority = priority;
  }

  Freshness freshness() {
    return freshness;
  }

  void learnFreshness(Freshness news) {
    if (news.compareTo(freshness) > 0) {
      freshness = news;
      supply.onDemandChanged();
    }
  }

  /** Zero if it has none. */
  int deadlineMillis() {
    return deadlineMillis;
  }

  /** The shortest that is heard of counts. */
  void learnDeadline(int millis) {
    if (millis > 0 && (deadlineMillis == 0 || millis < deadlineMillis)) {
      deadlineMillis = millis;
      supply.onDemandChanged();
    }
  }

  boolean isWatched() {
    for (Feed feed : feeds) {
      if (feed.haul().isWatch()) {
        return true;
      }
    }
    return false;
  }

  /** What is held of stripes of this kind, if any have come. */
  @Nullable StripeStore stripes(Haul haul) {
    return stripes != null && stripes.needed() == haul.needed() ? stripes : null;
  }

  void setStripes(@Nullable StripeStore store) {
    stripes = store;
  }

  /** Has its feeds and readers look for more. */
  void serveSoon() {
    serving.setSoon();
  }

  StaleRuns stale() {
    return stale;
  }

  void onSkip(long from, Position to) {
    learnFreshness(Freshness.PERISHABLE);
    learnHead(to.offset());
    stale.add(from, to);
    serving.setSoon();
  }

  /** The last start of a record that a reader or a child has named, at or before an offset. */
  Position placeBefore(long offset) {
    Position best = Position.START;
    for (Reader reader : readers) {
      best = later(best, reader.place(), offset);
    }
    for (Feed feed : feeds) {
      best = later(best, feed.place(), offset);
    }
    return best;
  }

  private static Position later(Position best, Position other, long limit) {
    return other.offset() > best.offset() && other.offset() <= limit ? other : best;
  }

  /** The stream is known to be at least this long. */
  long head() {
    return head;
  }

  void learnHead(long length) {
    head = Math.max(head, length);
  }

  /** Stores bytes, and returns how many were new. */
  int write(long offset, byte[] source, int from, int length) {
    learnHead(offset + length);
    serving.setSoon();
    return bytes.write(offset, source, from, length);
  }

  /** Adds a record at the head. */
  void append(WireWriter header, byte[] payload, int from, int length) {
    serving.setSoon();
    bytes.append(head, header, payload, from, length);
    head += header.size() + (long) length;
  }

  /** Reads the record header at an offset, and says whether all of it is held. */
  boolean parseHeader(long offset, RecordHeader header) {
    int length = (int) Math.min(held().runEnd(offset) - offset, RecordHeader.MAX_BYTES);
    if (length == 0) {
      return false;
    }
    if (length <= PagedBytes.restOfPage(offset)) {
      return header.parse(bytes.page(offset), PagedBytes.indexInPage(offset), length);
    }
    return header.parse(copy(offset, length), 0, length);
  }

  byte[] copy(long offset, int length) {
    byte[] copy = new byte[length];
    bytes.read(offset, copy, 0, length);
    return copy;
  }

  void onWant(Link child, Want want, long now) {
    Feed feed = feedTo(child);
    if (feed == null) {
      feed = new Feed(context, this, child);
      feeds.add(feed);
    }
    learnFreshness(want.freshness());
    learnDeadline(want.haul().deadlineMillis());
    feed.onWant(want);
    serve(feed, now);
    supply.onDemandChanged();
  }

  void removeFeed(Link child) {
    Feed feed = feedTo(child);
    if (feed != null) {
      feed.close();
      feeds.remove(feed);
      supply.onDemandChanged();
    }
  }

  void addReader(Reader reader) {
    readers.add(reader);
    supply.onDemandChanged();
    serving.setSoon();
  }

  void removeReader(Reader reader) {
    readers.remove(reader);
    supply.onDemandChanged();
  }

  @Nullable Feed feedTo(Link child) {
    for (Feed feed : feeds) {
      if (feed.link().equals(child)) {
        return feed;
      }
    }
    return null;
  }

  private void serve(long now) {
    feeds.forEach(feed -> serve(feed, now));
    readers.forEach(Reader::wake);
  }

  private void serve(Feed feed, long now) {
    feed.wake(now);
    if (feed.isHeadDue()) {
      heads.onGrew(this);
    }
  }
}
