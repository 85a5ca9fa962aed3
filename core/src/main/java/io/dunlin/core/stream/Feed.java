package io.dunlin.core.stream;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.RangeSet;
import io.dunlin.core.link.Flow;
import io.dunlin.core.link.Link;
import io.dunlin.core.wire.StreamFrames.Data;
import io.dunlin.core.wire.StreamFrames.Want;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * What one neighbour is owed of one stream. Live data, catching up and repair are all the same: the
 * lowest byte that is both owed and held goes next. Nothing is queued but ranges.
 */
final class Feed implements Flow {
  private final Context context;
  private final Stream stream;
  private final Link link;

  /** Sent since the neighbour last said that it wanted them, so perhaps still on their way. */
  private final RangeSet sent = new RangeSet();

  private RangeSet owed = new RangeSet();
  private long serial = -1;
  private boolean offered;
  private long next;

  Feed(Context context, Stream stream, Link link) {
    this.context = context;
    this.stream = stream;
    this.link = link;
  }

  Link link() {
    return link;
  }

  RangeSet owed() {
    return owed;
  }

  void onWant(Want want, long now) {
    if (want.serial() > serial) {
      serial = want.serial();
      owed = want.ranges();
      sent.retainAll(owed);
      owed.removeAll(sent);
    }
    if (want.afresh()) { // Even if overtaken, since the later want does not repeat this.
      owed.addAll(sent);
      sent.clear();
    }
    wake(now);
  }

  void wake(long now) {
    if (!offered && owed.firstCommon(stream.held()) >= 0) {
      offered = true;
      link.offer(this, stream.priority(), now);
    }
  }

  void close() {
    owed.clear();
  }

  @Override
  public List<Link> audience() {
    next = owed.firstCommon(stream.held());
    if (next < 0) {
      offered = false;
      return List.of();
    }
    List<Link> audience = new ArrayList<>(stream.feeds().size());
    audience.add(link);
    for (Feed other : stream.feeds()) {
      if (!other.equals(this) && other.owed.contains(next)) {
        audience.add(other.link);
      }
    }
    return audience;
  }

  @Override
  public void write(WireWriter out, int spaceBytes, List<Link> receivers) {
    long start = next;
    long end =
        Math.min(
            stream.held().runEnd(start),
            start + spaceBytes - Data.headerBytes(stream.id(), start, spaceBytes));
    end = Math.min(end, owed.runEnd(start));
    int length = (int) (end - start);
    Data.writeHeader(out, stream.id(), start, length);
    int at = out.reserve(length);
    stream.bytes().read(start, out.array(), at, length);
    context.counters().add(Counter.STREAM_BYTES_SENT, length);
    for (Feed feed : stream.feeds()) {
      if (receivers.contains(feed.link)) {
        feed.onSent(start, end);
      }
    }
  }

  private void onSent(long start, long end) {
    long first = owed.next(0);
    // A broadcast may run past this neighbour's window, and it need not keep that part.
    for (long at = owed.next(start); at >= 0 && at < end; at = owed.next(at)) {
      long runEnd = Math.min(end, owed.runEnd(at));
      owed.remove(at, runEnd);
      sent.add(at, runEnd);
    }
    stream.supply().onAdvance(first, Math.max(first, owed.next(0)));
  }
}
