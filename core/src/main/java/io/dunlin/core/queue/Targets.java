package io.dunlin.core.queue;

import io.dunlin.core.stream.PatternIndex;
import io.dunlin.core.stream.Topics;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * This node as a publisher to stored subscriptions: it files each topic message under those due.
 */
final class Targets {
  private final Environment environment;
  private final Listings listings;
  private final Tracks tracks;
  private final Stock stock;
  private final Backfill backfill;
  private final Taps taps;
  private final Map<String, Target> byQueue = new LinkedHashMap<>();
  private final PatternIndex<Target> byPattern = new PatternIndex<>();
  private final Warner warner;
  private boolean published;

  Targets(
      Environment environment, Listings listings, Tracks tracks, Stock stock, Backfill backfill) {
    this.environment = environment;
    this.listings = listings;
    this.tracks = tracks;
    this.stock = stock;
    this.backfill = backfill;
    taps = new Taps(environment, stock, this);
    warner = new Warner(environment);
  }

  /** Takes up the stored listings, which have had their back-fill. */
  void recover(long now) {
    for (Listing listing : listings.live()) {
      Target target = join(listing, listing.createdNanos(), now);
      target.sinceNanos = Math.min(target.sinceNanos, listing.createdNanos());
    }
    List.copyOf(stock.shelves()).forEach(shelf -> discardIfEnded(shelf.name, now));
  }

  Collection<Target> all() {
    return byQueue.values();
  }

  @Nullable Target find(String queue) {
    return byQueue.get(queue);
  }

  String describe(String queue) {
    Target target = byQueue.get(queue);
    return target == null ? "queue '" + queue + "'" : target.spec.name().toString();
  }

  /** Whether a persistent topic message has been sent since the start. */
  boolean hasPublished() {
    return published;
  }

  void list(Listing listing, long now) {
    stock.change(
        () -> {
          if (listings.add(listing, now)) {
            activate(listing, listing.createdNanos(), now);
          }
        });
  }

  void delist(long id, Listings.Ended how, long now) {
    Listing listing = listings.findLive(id);
    listings.end(id, how, now);
    if (listing != null) {
      deactivate(listing, now);
    }
  }

  /** Serves a listing, with what was published from a time on. */
  void activate(Listing listing, long sinceNanos, long now) {
    Target target = join(listing, sinceNanos, now);
    if (sinceNanos < target.sinceNanos) {
      stock.change(() -> fillIn(target, sinceNanos, now));
      target.sinceNanos = sinceNanos;
    }
  }

  void deactivate(Listing listing, long now) {
    Target target = byQueue.get(listing.queue());
    int place = target == null ? -1 : target.listings.indexOf(listing);
    if (target == null || place < 0) {
      return;
    }
    target.listings.remove(place);
    for (Track track : List.copyOf(tracks.of(target.queue))) {
      if (track.key.listing() == listing.id()) {
        stock.truncate(track, 0, now);
        tracks.remove(track);
      }
    }
    // The next listing of an unshared subscription has had nothing from this node yet.
    if (target.listings.isEmpty() || (place == 0 && !target.spec.shared())) {
      byQueue.remove(target.queue);
      byPattern.remove(target.spec.pattern(), target);
      taps.close(target, now);
      target.listings.forEach(next -> activate(next, next.createdNanos(), now));
      discardIfEnded(target.queue, now);
    }
  }

  void discardIfEnded(String queue, long now) {
    if (Names.isSubscription(queue) && !byQueue.containsKey(queue)) {
      stock.discardAll(queue, now);
    }
  }

  List<String> queuesFor(Content content) {
    return targetsFor(content).stream().map(target -> target.queue).toList();
  }

  /** Files a persistent message, within a change that has secured room for it. */
  void store(Content content, long now) {
    published = true;
    List<Target> targets = targetsFor(content);
    boolean recent = backfill.takes(content.topic());
    if (recent || !targets.isEmpty()) {
      Body body = stock.addBody(content, recent, now);
      targets.forEach(target -> file(target, body, content.terms(), now));
      if (recent) {
        backfill.add(body, now);
      }
    }
  }

  void file(Target target, Body body, Terms terms, long now) {
    listings.store();
    Track.Key key =
        new Track.Key(
            target.listings.get(0).id(), environment.identity().origin(), terms.priority());
    stock.addMember(target.queue, body, terms, tracks.open(key), now);
  }

  private List<Target> targetsFor(Content content) {
    if (byQueue.isEmpty()) {
      return List.of();
    }
    List<Target> targets = byPattern.matching(content.topic());
    targets.removeIf(target -> !target.selects(content));
    return targets;
  }

  private Target join(Listing listing, long sinceNanos, long now) {
    Target target = byQueue.get(listing.queue());
    if (target == null) {
      target = new Target(listing);
      byQueue.put(target.queue, target);
      byPattern.add(target.spec.pattern(), target);
      taps.open(target, sinceNanos, now);
    }
    target.listings.add(listing);
    return target;
  }

  private void fillIn(Target target, long fromNanos, long now) {
    backfill.replay(
        fromNanos,
        target.sinceNanos,
        (body, content) -> {
          if (Topics.matches(target.spec.pattern(), content.topic()) && target.selects(content)) {
            if (environment.identity().reserve(Records.OVERHEAD_BYTES)) {
              file(target, body, content.terms(), now);
            } else {
              warner.warn(
                  target.spec.name() + " misses an earlier message, since the disk is full", now);
            }
          }
        });
  }
}
