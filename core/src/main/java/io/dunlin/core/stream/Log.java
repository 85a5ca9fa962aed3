package io.dunlin.core.stream;

import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.route.Routing;
import io.dunlin.core.wire.Freshness;
import io.dunlin.core.wire.Position;
import io.dunlin.core.wire.RecordHeader;
import io.dunlin.core.wire.StreamId;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One of this node's own streams: its messages as records, and each subscriber's place in them. */
final class Log implements Publication, Stream.Supply {
  private static final int MAX_REMEMBERED = 256;
  private static final long RECHECK = 100 * MILLI;

  private final Environment environment;
  private final Retention retention;
  private final StreamInfo info;
  private final Stream stream;
  private final Checkpoints checkpoints;
  private final List<Cursor> cursors = new ArrayList<>(1);
  private final WireWriter header = new WireWriter(RecordHeader.MAX_BYTES);
  private final Discovery discovery;
  private final Timer wakeUp;
  private int handles;

  /** In a latest-only log, the place of the last message, which is never dropped. */
  private Position last = Position.START;

  private long published;
  private long stampMicros;
  private long limit;
  private long awaited;
  private long flooded;
  private long progress;
  private int abandonedAndGone;

  /** The latest of those, so that one that returns is not counted twice. */
  private final Set<Cursor.Owner> lately = new LinkedHashSet<>(0);

  private int left;

  /** How many of those that left had acknowledged the latest message. */
  private int leftWithEverything;

  Log(Environment environment, Retention retention, StreamInfo info, Discovery discovery) {
    this.environment = environment;
    this.retention = retention;
    this.info = info;
    this.stream = new Stream(environment, new StreamId(info.origin(), info.number()), this);
    this.checkpoints = new Checkpoints(environment.settings().retentionNanos() / 8 / MICRO);
    this.discovery = discovery;
    // A waiting publisher looks again after any poll, so a timer need only cause one.
    this.wakeUp = environment.context().timer(this::flood);
    stream.setPriority(info.priority());
    stream.learnDeadline(environment.settings().deadlines().millisFor(info.topic()));
    for (String pattern : environment.settings().latestOnly()) {
      if (Topics.matches(pattern, info.topic()) && !info.topic().startsWith(Topics.RESERVED)) {
        stream.learnFreshness(Freshness.LATEST_ONLY);
      }
    }
  }

  @Override
  public boolean hasRoom(long nowNanos) {
    if (isLatestOnly()) {
      retention.admits(this, nowNanos);
      return true;
    }
    if (stream.head() >= limit) {
      limit = Pace.limit(cursors, stream, nowNanos);
    }
    boolean room = stream.head() < limit && retention.admits(this, nowNanos);
    if (!room) {
      wakeUp.setBy(nowNanos + RECHECK);
    }
    return room;
  }

  @Override
  public void append(byte[] payload, int offset, int length, long ttlMillis, long sentNanos) {
    if (length > RecordHeader.MAX_PAYLOAD_BYTES || ttlMillis < 0) {
      throw new IllegalArgumentException("bad length or ttl: " + length + ", " + ttlMillis);
    }
    long stamp = Math.max(stampMicros, sentNanos / MICRO);
    if (checkpoints.isDue(stream.head(), length, stamp)) {
      checkpoints.add(head());
    }
    if (isLatestOnly()) {
      last = head();
    } else if (ttlMillis != 0) {
      stream.learnFreshness(Freshness.PERISHABLE);
    }
    header.clear();
    RecordHeader.write(header, length, stamp - stampMicros, ttlMillis);
    stream.append(header, payload, offset, length);
    stampMicros = stamp;
    published++;
    leftWithEverything = 0;
    retention.onAppend(header.size() + length, sentNanos);
    environment.context().count(Counter.MESSAGES_PUBLISHED);
    if (environment.settings().routing() == Routing.FLOOD) {
      wakeUp.setSoon();
    }
  }

  @Override
  public long published() {
    return published;
  }

  @Override
  public int subscribers() {
    return cursors.size();
  }

  @Override
  public boolean discovered(long nowNanos) {
    boolean over = discovery.isOver(nowNanos);
    if (!over) {
      wakeUp.setBy(discovery.endsAt(nowNanos));
    }
    return over;
  }

  @Override
  public void requestConfirmation(long nowNanos) {
    if (awaited < published) {
      awaited = published;
      cursors.stream().filter(this::awaits).forEach(cursor -> cursor.chase(nowNanos));
    }
  }

  @Override
  public long received() {
    return cursors.stream()
        .filter(Cursor::isRemote)
        .mapToLong(Cursor::received)
        .reduce(published, Math::min);
  }

  @Override
  public long acknowledged() {
    return cursors.stream().mapToLong(Cursor::acknowledged).reduce(published, Math::min);
  }

  @Override
  public long progress() {
    return progress;
  }

  @Override
  public int leftEarly() {
    return left - leftWithEverything;
  }

  @Override
  public int abandoned() {
    return abandonedAndGone
        + (int)
            cursors.stream().filter(it -> it.missedAny() && !lately.contains(it.owner())).count();
  }

  @Override
  public void dropRead(long nowNanos) {
    long read = cursors.stream().mapToLong(Cursor::offset).min().orElse(0);
    retention.onDropped(dropUpTo(read, nowNanos));
  }

  @Override
  public void close() {
    handles--;
  }

  /** The log holds all that it will ever hold of what is wanted, so demand changes nothing. */
  @Override
  public void onDemandChanged() {}

  @Override
  public void onAdvance(long from, long to) {}

  @Override
  public long originMicros(long now) {
    return now / MICRO;
  }

  Log open() {
    handles++;
    return this;
  }

  TopicStatus status() {
    return new TopicStatus(
        info.topic(),
        info.priority(),
        isLatestOnly(),
        published,
        stream.head(),
        retainedBytes(),
        subscribers(),
        published - acknowledged());
  }

  StreamInfo info() {
    return info;
  }

  Stream stream() {
    return stream;
  }

  List<Cursor> cursors() {
    return cursors;
  }

  Position head() {
    return new Position(stream.head(), published, stampMicros);
  }

  /** Where a subscription that is made now begins. */
  Position start() {
    return isLatestOnly() ? last : head();
  }

  Position floor() {
    return checkpoints.floor();
  }

  long retainedBytes() {
    return stream.head() - floor().offset();
  }

  /** Whether the publisher has asked to know when this cursor has everything. */
  boolean awaits(Cursor cursor) {
    return cursor.acknowledged() < awaited;
  }

  /** Whether nobody can write to it or has anything left to read. */
  boolean isOver() {
    return handles == 0 && retainedBytes() == 0 && acknowledged() == published;
  }

  void onCursorAdvanced() {
    progress++;
  }

  void remove(Cursor cursor, boolean fellSilent) {
    cursors.remove(cursor);
    if (cursor.missedAny() || (fellSilent && cursor.acknowledged() < published)) {
      abandonedAndGone += lately.add(cursor.owner()) ? 1 : 0;
      if (lately.size() > MAX_REMEMBERED) {
        lately.remove(lately.iterator().next());
      }
    } else if (!fellSilent) {
      left++;
      leftWithEverything += cursor.acknowledged() == published ? 1 : 0;
    }
  }

  /**
   * The place of the first message stamped at or after a time. If that has been dropped, it is the
   * last place known to be no later.
   */
  Position seek(long sinceMicros) {
    if (isLatestOnly()) {
      return last;
    }
    Position at = sinceMicros > stampMicros ? head() : checkpoints.lastBefore(sinceMicros);
    RecordHeader record = new RecordHeader();
    while (at.offset() >= floor().offset()
        && stream.parseHeader(at.offset(), record)
        && at.stampMicros() + record.elapsedMicros() < sinceMicros) {
      at = record.after(at);
    }
    return at;
  }

  /** Drops messages sent before a time, unless a subscriber is still on its way to them. */
  long dropOlderThan(long nanos, long now) {
    long micros = nanos / MICRO;
    return dropUpTo(
        stampMicros < micros ? stream.head() : checkpoints.lastOffsetBefore(micros), now);
  }

  /** Drops the oldest messages, likewise, until no more than this is left. */
  long shrinkTo(long bytes, long now) {
    return dropUpTo(checkpoints.firstOffsetFrom(stream.head() - bytes, stream.head()), now);
  }

  /** Returns how many bytes it freed. */
  private long dropUpTo(long target, long now) {
    long before = floor().offset();
    if (target <= before || !(isLatestOnly() || discovery.isOver(now))) {
      return 0;
    }
    long droppable =
        isLatestOnly() ? Math.min(target, last.offset()) : Pace.droppable(cursors, target, now);
    if (droppable == start().offset()) {
      checkpoints.add(start());
    }
    checkpoints.dropUpTo(droppable);
    long floor = floor().offset();
    if (floor > before) {
      for (Cursor cursor : cursors) {
        if (cursor.offset() < floor) {
          cursor.chase(now);
        }
      }
      stream.bytes().discard(0, floor);
    }
    return floor - before;
  }

  private boolean isLatestOnly() {
    return stream.freshness() == Freshness.LATEST_ONLY;
  }

  private void flood(long now) {
    if (environment.settings().routing() == Routing.FLOOD) {
      Flooding.spread(environment, stream, Math.max(flooded, floor().offset()), stream.head(), now);
      flooded = stream.head();
    }
  }
}
