package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.link.Link;
import io.dunlin.core.link.LinkListener;
import io.dunlin.core.post.Letter;
import io.dunlin.core.post.LetterType;
import io.dunlin.core.post.Party;
import io.dunlin.core.post.Session;
import io.dunlin.core.post.Sorter;
import io.dunlin.core.queue.CarryLetters.Delisted;
import io.dunlin.core.queue.CarryLetters.Listed;
import io.dunlin.core.queue.CarryLetters.Standing;
import io.dunlin.core.queue.LeaseLetters.Notice;
import io.dunlin.core.queue.Listings.Ended;
import io.dunlin.core.wire.NodeId;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Spreads listings, their ends, and standings in tracks, to neighbours and over every open session.
 * Each change takes the next version, and each partner is sent what came after the last that it
 * confirmed. Where there are no stored subscriptions, it sends nothing.
 */
final class Gossip implements Party, LinkListener {
  /** For a track that this node or the partner reads. */
  private static final long PROMPT_GAP = 10 * MILLI;

  private static final long ROUTINE_GAP = 2 * SECOND;
  private static final long SPREAD_PATIENCE = SECOND;

  /** A listing's id, or a track. */
  private record Row(long listing, @Nullable Track track) {}

  private static final class Partner {
    long sent;
    long confirmed;
  }

  private final Environment environment;
  private final Listings listings;
  private final Targets targets;
  private final Tracks tracks;
  private final Readers readers;
  private final Interests interests;
  private final NavigableMap<Long, Row> log = new TreeMap<>();
  private final Map<Row, Long> versions = new LinkedHashMap<>();
  private final Map<NodeId, Partner> partners = new LinkedHashMap<>();
  private final Set<String> readQueues = new LinkedHashSet<>();
  private final Timer prompt;
  private final Timer routine;
  private long version;

  Gossip(
      Environment environment,
      Listings listings,
      Targets targets,
      Tracks tracks,
      Readers readers,
      Interests interests) {
    this.environment = environment;
    this.listings = listings;
    this.targets = targets;
    this.tracks = tracks;
    this.readers = readers;
    this.interests = interests;
    prompt = environment.context().timer(this::tellConcerned);
    routine = environment.context().timer(this::tellAll);
    listings.endedIds().forEach(id -> note(new Row(id, null)));
    listings.live().forEach(listing -> note(new Row(listing.id(), null)));
    listings.listen(this::onListing);
    tracks.listen(this::onTrack);
    tracks.onRemoved(track -> drop(new Row(0, track)));
    readers.listen(this::onTrack);
    environment.post().join(this);
    environment.links().addListener(this);
    Sorter letters = environment.letters();
    letters.on(LetterType.LISTING, Listed::read, (from, it, now) -> onListed(it.listing(), now));
    letters.on(LetterType.DELISTING, Delisted::read, this::onDelisted);
    letters.on(LetterType.CHECKPOINT, Notice.reader(LetterType.CHECKPOINT), this::onCheckpoint);
    letters.on(LetterType.CONFIRMED, Notice.reader(LetterType.CONFIRMED), this::onConfirmed);
  }

  /**
   * Acts once all that is known here is synced, and the partners have it or have had their time.
   */
  void whenSpread(LongConsumer action, long now) {
    tracks.store();
    environment
        .journal()
        .whenSynced(
            syncedAt -> {
              long needed = version;
              tellAll(syncedAt);
              environment.waits().atMost(SPREAD_PATIENCE, at -> haveAll(needed), action, syncedAt);
            });
  }

  boolean isEmpty() {
    return log.isEmpty();
  }

  /** Tells every partner now. */
  void hurry() {
    routine.setSoon();
  }

  /** Sends a session what it lacks, ahead of any letter that follows. */
  void tell(Session session, long now) {
    Partner partner = partner(session.node());
    if (partner.sent < version && !session.isLocal()) {
      log.tailMap(partner.sent, false).values().forEach(row -> send(row, session, now));
      partner.sent = version;
      session.send(new Notice(LetterType.CHECKPOINT, version), now);
    }
  }

  /**
   * Sends the listings that a queue is kept for, even those whose makers are out of reach. A node
   * drops the messages of a subscription that it does not know.
   */
  void vouchFor(String queue, Session session, long now) {
    Target target = targets.find(queue);
    if (target != null) {
      target.listings.forEach(it -> session.send(listed(it, session.node(), now), now));
    }
  }

  @Override
  public void onLinkUp(Link link, long now) {
    if (!log.isEmpty()) {
      hurry();
    }
  }

  @Override
  public void onOpen(Session session, long now) {
    Partner partner = partner(session.node());
    partner.sent = partner.confirmed;
    // What a node may fetch from another is known only within a session.
    for (Track track : tracks.all()) {
      Row row = new Row(0, track);
      if (track.holdsAny() && versions.getOrDefault(row, Long.MAX_VALUE) <= partner.sent) {
        send(row, session, now);
      }
    }
    tell(session, now);
  }

  @Override
  public void onClose(Session session, long now) {
    if (!log.isEmpty()) {
      routine.setBy(now + ROUTINE_GAP);
    }
  }

  @Override
  public boolean wants(NodeId node) {
    Partner partner = partners.get(node);
    return partner != null && partner.confirmed < partner.sent;
  }

  private Partner partner(NodeId node) {
    return partners.computeIfAbsent(node, unused -> new Partner());
  }

  private Set<NodeId> audience() {
    Set<NodeId> nodes = new LinkedHashSet<>();
    environment.links().up().forEach(link -> nodes.add(link.node()));
    environment.post().sessions().forEach(session -> nodes.add(session.node()));
    nodes.remove(environment.links().self());
    return nodes;
  }

  private boolean haveAll(long needed) {
    return audience().stream().allMatch(node -> partner(node).confirmed >= needed);
  }

  private void note(Row row) {
    drop(row);
    versions.put(row, ++version);
    log.put(version, row);
  }

  private void drop(Row row) {
    Long old = versions.remove(row);
    if (old != null) {
      log.remove(old);
    }
  }

  /** Spreads a listing, or its end, once more. */
  void onListing(long id, long now) {
    Listing listing = listings.findLive(id);
    if (listing == null && listings.findEnded(id) == null) {
      drop(new Row(id, null));
    } else {
      note(new Row(id, null));
      routine.setSoon();
    }
  }

  private void onTrack(Track track, long now) {
    note(new Row(0, track));
    routine.setBy(now + environment.post().stretched(ROUTINE_GAP, now));
    if (interests.has(track.queue) || readers.isReadElsewhere(track.queue)) {
      readQueues.add(track.queue);
      prompt.setBy(now + (environment.links().isScarce(now) ? ROUTINE_GAP : PROMPT_GAP));
    }
  }

  /** Tells the readers of what has changed, and those that this node may be reading it from. */
  private void tellConcerned(long now) {
    for (Session session : environment.post().sessions()) {
      if (readQueues.stream().anyMatch(queue -> isConcerned(session, queue))) {
        tell(session, now);
      }
    }
    readQueues.clear();
  }

  private boolean isConcerned(Session session, String queue) {
    return readers.reads(session, queue)
        || (interests.has(queue)
            && environment.adverts().mayHave(session.node(), Names.advertOf(queue)));
  }

  private void tellAll(long now) {
    Set<NodeId> audience = audience();
    partners.keySet().retainAll(audience);
    environment.post().sessions().forEach(session -> tell(session, now));
    for (NodeId node : audience) {
      if (partner(node).confirmed < version) {
        environment.post().open(node, now);
        routine.setBy(now + environment.post().stretched(ROUTINE_GAP, now));
      }
    }
  }

  private void send(Row row, Session session, long now) {
    Track track = row.track();
    Letter letter =
        track == null
            ? letterOf(row.listing(), session.node(), now)
            : new Standing(
                track.key,
                readers.isOffered(track, session, now),
                track.key.origin() == environment.identity().origin(),
                track.synced);
    if (letter != null) {
      session.send(letter, now);
    }
  }

  private @Nullable Letter letterOf(long id, NodeId to, long now) {
    Listing listing = listings.findLive(id);
    Ended ended = listings.findEnded(id);
    if (listing == null) {
      return ended == null ? null : new Delisted(id, ended.durable());
    }
    if (!listing.isDurable()
        && !listing.maker().equals(environment.links().self())
        && !environment.adverts().isReachable(listing.maker())) {
      return null;
    }
    return listed(listing, to, now);
  }

  private Listed listed(Listing listing, NodeId to, long now) {
    long ageMicros = Math.max(0, now - listing.createdNanos()) / MICRO;
    // With 1% allowed for the drift of either clock.
    ageMicros = Math.min(ageMicros + ageMicros / 49 + 1, Terms.LONGEST_MILLIS * 1000);
    return new Listed(listing, environment.adverts().clockReachedBy(to, now), ageMicros);
  }

  private void onListed(Listing listing, long now) {
    if (listing.isDurable() || !listing.maker().equals(environment.links().self())) {
      readers.onSeenAt(listing.maker(), listing.queue());
      targets.list(listing, now);
    } else if (listings.findLive(listing.id()) == null) {
      // It ended here so long ago that this was forgotten, and some node never heard.
      targets.delist(listing.id(), new Ended(false, false), now);
    }
  }

  private void onDelisted(Session from, Delisted end, long now) {
    // An end that will be forgotten must not be learnt again, or it would circulate for ever.
    if (end.durable() || listings.findLive(end.id()) != null) {
      targets.delist(end.id(), new Ended(end.durable(), false), now);
    }
  }

  private void onCheckpoint(Session from, Notice checkpoint, long now) {
    from.sendWhenSynced(new Notice(LetterType.CONFIRMED, checkpoint.subject()));
  }

  private void onConfirmed(Session from, Notice confirmed, long now) {
    Partner partner = partner(from.node());
    partner.confirmed = Math.max(partner.confirmed, Math.min(partner.sent, confirmed.subject()));
    for (long id : listings.unheard()) {
      if (versions.getOrDefault(new Row(id, null), 0L) <= partner.confirmed) {
        listings.onHeard(id);
      }
    }
    environment.waits().lookSoon();
  }
}
