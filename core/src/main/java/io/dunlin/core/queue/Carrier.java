package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Counter;
import io.dunlin.core.base.RangeSet;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.post.LetterType;
import io.dunlin.core.post.Party;
import io.dunlin.core.post.Session;
import io.dunlin.core.queue.CarryLetters.Address;
import io.dunlin.core.queue.CarryLetters.Copy;
import io.dunlin.core.queue.CarryLetters.Standing;
import io.dunlin.core.queue.LeaseLetters.Notice;
import io.dunlin.core.wire.NodeId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Fetches copies of other nodes' tracks, each from one holder at a time: to read them here, or to
 * carry them within a quota. Receipts from any node free them, and free the publisher's own.
 */
final class Carrier implements Party, Interests.Listener {
  private static final long WINDOW_BYTES = 4 << 20;

  /** A window that crosses this quickly is doubled: it holds up no other letter for long. */
  private static final long FAST_WINDOW = SECOND / 2;

  private static final long REFILL_BYTES = 256 << 10;
  private static final long SCARCE_WINDOW_BYTES = 64 << 10;
  private static final long STALL = 10 * SECOND;
  private static final int MAX_UNFINISHED = 1024;

  /** What has come over one session, and how much may. */
  private static final class Intake {
    long received;
    long limit;
    long heardAt;
    long timedBytes;
    long timedAt;
    boolean fast;
  }

  private final Environment environment;
  private final Stock stock;
  private final Tracks tracks;
  private final Interests interests;
  private final Readers readers;
  private final Map<Track, Pull> pulls = new LinkedHashMap<>();
  private final Map<Session, Intake> intakes = new LinkedHashMap<>();

  /** Nodes whose sessions closed while they had more. */
  private final Set<NodeId> unfinished = new LinkedHashSet<>();

  private final Timer upkeep;
  private boolean leaving;

  Carrier(
      Environment environment, Stock stock, Tracks tracks, Interests interests, Readers readers) {
    this.readers = readers;
    this.environment = environment;
    this.stock = stock;
    this.tracks = tracks;
    this.interests = interests;
    upkeep = environment.context().timer(this::keepUp);
    interests.listen(this);
    environment.post().join(this);
    environment.letters().on(LetterType.TRACK, Standing::read, this::onStanding);
    environment.letters().on(LetterType.COPY, Copy::read, this::onCopy);
  }

  /** Whether messages of a subscription that is read here are still to come from other nodes. */
  boolean isBehind(String queue) {
    return tracks.of(queue).stream()
        .map(pulls::get)
        .anyMatch(pull -> pull != null && pull.blockedBytes == 0 && pull.best(true) != null);
  }

  /** Below which number another node has synced a track's messages. */
  long frontierAt(Session session, Track track) {
    Pull pull = pulls.get(track);
    Standing standing = pull == null ? null : pull.standings.get(session);
    return standing == null ? 0 : standing.state().frontier();
  }

  /** Lets a reader on another node flag it, should the subscription move there. */
  void onDelivered(long entry, long now) {
    Mark mark = stock.findMark(entry);
    if (mark != null && mark.entry instanceof Member member && member.track != null) {
      tracks.addSeen(member.track, member.number, member.number + 1, now);
    }
  }

  void onLeaving(long now) {
    leaving = true;
    pulls.values().forEach(pull -> pull.stop(now));
  }

  @Override
  public void onInterest(String queue, boolean begun, long now) {
    tracks.of(queue).forEach(track -> choose(pullOf(track), now));
  }

  @Override
  public void onOpen(Session session, long now) {
    unfinished.remove(session.node());
  }

  @Override
  public void onClose(Session session, long now) {
    intakes.remove(session);
    for (Pull pull : pulls.values()) {
      if (session.equals(pull.source)) {
        pull.source = null;
        if (pull.isAhead(session, isRead(pull)) && unfinished.size() < MAX_UNFINISHED) {
          unfinished.add(session.node());
        }
      }
      pull.standings.remove(session);
      choose(pull, now);
    }
  }

  @Override
  public boolean wants(NodeId node) {
    for (Pull pull : pulls.values()) {
      Session best = mayFetch(pull) ? pull.best(isRead(pull)) : null;
      if (best != null && best.node().equals(node)) {
        return true;
      }
    }
    return unfinished.contains(node);
  }

  private Pull pullOf(Track track) {
    return pulls.computeIfAbsent(track, Pull::new);
  }

  private boolean isRead(Pull pull) {
    return interests.has(pull.track.queue);
  }

  private boolean mayFetch(Pull pull) {
    return !leaving
        && pull.track.key.origin() != environment.identity().origin()
        && (isRead(pull) || environment.settings().carryBytes() > 0);
  }

  private void onStanding(Session from, Standing standing, long now) {
    Track track = environment.identity().ensureStored() ? tracks.open(standing.key()) : null;
    if (track == null) {
      return;
    }
    if (track.key.origin() == environment.identity().origin()
        && standing.state().frontier() > track.frontier) {
      environment.identity().renewOrigin();
      environment.warn(
          "this store is a copy or an older state of one that has published more, so durable"
              + " subscribers may miss what it has published since it started; send that again");
    }
    RangeSet news = standing.state().receipts().copy();
    news.removeAll(track.receipts);
    RangeSet seen = standing.state().seen();
    stock.change(
        () -> {
          for (int i = 0; i < news.rangeCount(); i++) {
            takeReceipts(track, news.start(i), news.end(i), now);
          }
          for (int i = 0; i < seen.rangeCount(); i++) {
            tracks.addSeen(track, seen.start(i), seen.end(i), now);
          }
          tracks.onHeard(track, standing.state().receipts(), now);
        });
    Pull pull = pullOf(track);
    pull.standings.put(
        from,
        readers.mayCarry(track.queue, from)
            ? standing
            : new Standing(standing.key(), false, standing.publisher(), standing.state()));
    choose(pull, now);
  }

  private void takeReceipts(Track track, long from, long to, long now) {
    tracks.addReceipts(track, from, to);
    Shelf shelf = stock.find(track.queue);
    for (Member member = track.members.firstFrom(from);
        shelf != null && member != null && member.number < to;
        member = track.members.firstFrom(member.number + 1)) {
      shelf.countFinished(now);
      stock.discard(shelf, member, now);
    }
  }

  /** Keeps a source that has more, or that nobody is ahead of: it will send what comes next. */
  private void choose(Pull pull, long now) {
    boolean reading = isRead(pull);
    Session best = mayFetch(pull) ? pull.best(reading) : null;
    if (best == null) {
      return;
    }
    upkeep.setBy(now + SECOND);
    if ((pull.source == null || !pull.isAhead(pull.source, reading))
        && hasRoom(pull, pull.blockedBytes)) {
      pull.blockedBytes = 0;
      pull.fetchFrom(best, now);
      onIntake(best, 0, now);
    }
  }

  private boolean hasRoom(Pull pull, int bytes) {
    QueueSettings settings = environment.settings();
    Shelf shelf = stock.find(pull.track.queue);
    boolean withinQuota =
        isRead(pull)
            ? stock.count() < settings.maxMessages()
                && (shelf == null
                    || shelf.copies == 0
                    || shelf.bytes + bytes <= settings.quotaBytes())
            : stock.count() < settings.maxMessages() / 2
                && stock.copyBytes() + bytes <= settings.carryBytes()
                && bytes <= environment.streamSettings().retentionBytes();
    return withinQuota && environment.identity().reserve(bytes + 2L * Records.OVERHEAD_BYTES);
  }

  private void onIntake(Session session, long bytes, long now) {
    Intake intake = intakes.computeIfAbsent(session, unused -> new Intake());
    intake.received += bytes;
    intake.heardAt = now;
    if (intake.received - intake.timedBytes >= WINDOW_BYTES) {
      intake.fast = now - intake.timedAt < FAST_WINDOW;
      intake.timedBytes = intake.received;
      intake.timedAt = now;
    }
    long widest = intake.fast ? 2 * WINDOW_BYTES : WINDOW_BYTES;
    // Asking every link whether it is scarce costs too much for each message.
    if (intake.limit - intake.received <= widest - REFILL_BYTES) {
      long window = environment.links().isScarce(now) ? SCARCE_WINDOW_BYTES : widest;
      if (intake.limit - intake.received <= window - Math.min(REFILL_BYTES, window / 2)) {
        intake.limit = intake.received + window;
        session.send(new Notice(LetterType.ROOM, intake.limit), now);
      }
    }
  }

  private void onCopy(Session from, Copy copy, long now) {
    onIntake(from, copy.weight(), now);
    stock.change(
        () -> {
          List<Pull> due = new ArrayList<>(1);
          for (Address address : copy.addresses()) {
            Track track = tracks.find(address.key());
            if (track != null && !due.contains(pullOf(track))) {
              takeReceipts(track, address.from(), address.number(), now);
              if (address.number() == track.frontier && admit(pullOf(track), copy, now)) {
                due.add(pullOf(track));
              }
            }
          }
          Content content = due.isEmpty() ? null : due.get(0).assemble(copy);
          if (content != null) {
            Body body = stock.addBody(content, false, now);
            due.forEach(
                it -> stock.addMember(it.track.queue, body, content.terms(), it.track, now));
            environment.context().count(Counter.MESSAGES_CARRIED);
          }
        });
  }

  private boolean admit(Pull pull, Copy copy, long now) {
    if (!mayFetch(pull) || !hasRoom(pull, copy.totalBytes())) {
      pull.blockedBytes = Math.max(1, copy.totalBytes());
      pull.stop(now);
      upkeep.setBy(now + SECOND);
      return false;
    }
    if (copy.offset() == 0 && copy.piece().length() < copy.totalBytes()) {
      makeRoomForPartial(copy.totalBytes());
    }
    return true;
  }

  /** Halves of messages wait in memory for their transfers to resume, within one budget. */
  private void makeRoomForPartial(int bytes) {
    long total = bytes + pulls.values().stream().mapToLong(Pull::partialSize).sum();
    for (Pull pull : pulls.values()) {
      if (total > environment.streamSettings().retentionBytes() && pull.source == null) {
        total -= pull.partialSize();
        pull.dropPartial();
      }
    }
  }

  private void keepUp(long now) {
    pulls.keySet().removeIf(track -> !track.equals(tracks.find(track.key)));
    for (Pull pull : pulls.values()) {
      Intake intake = pull.source == null ? null : intakes.get(pull.source);
      if (intake != null
          && pull.best(isRead(pull)) != null
          && now - intake.heardAt >= environment.post().stretched(STALL, now)) {
        pull.stop(now);
      }
      choose(pull, now);
    }
  }
}
