package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Stops serving a member of a shared, non-durable subscription that has been out of reach for the
 * retention time. That is this node's own judgement, so it tells nobody, and undoes it if need be.
 */
final class Lapses implements Listings.Listener {
  private static final long GAP = SECOND;
  private static final long REMEMBER = 3600 * SECOND;
  private static final long REMEMBER_END = 600 * SECOND;

  private static final class Watch {
    long reachedAt;
    boolean reachable;
    boolean lapsed;
  }

  private final Environment environment;
  private final Listings listings;
  private final Targets targets;
  private final Stock stock;
  private final Gossip gossip;
  private final Map<Long, Watch> watches = new LinkedHashMap<>();
  private final Map<Long, Long> endedAt = new LinkedHashMap<>();
  private final Timer timer;
  private final Timer forgetting;

  Lapses(
      Environment environment,
      Listings listings,
      Targets targets,
      Stock stock,
      Gossip gossip,
      long now) {
    this.environment = environment;
    this.listings = listings;
    this.targets = targets;
    this.stock = stock;
    this.gossip = gossip;
    forgetting = environment.context().timer(this::forgetEnds);
    timer = environment.context().timer(this::look);
    listings.listen(this);
    listings.endedIds().forEach(id -> onChange(id, now));
    listings.live().forEach(listing -> onChange(listing.id(), now));
  }

  @Override
  public void onChange(long id, long now) {
    Listing listing = listings.findLive(id);
    if (listing == null) {
      watches.remove(id);
      Listings.Ended how = listings.findEnded(id);
      if (how != null && !how.durable()) {
        endedAt.put(id, now);
        forgetting.setBy(now + REMEMBER_END);
      }
    } else if (!listing.isDurable() && !listing.maker().equals(environment.links().self())) {
      watches.computeIfAbsent(id, unused -> new Watch()).reachedAt = now;
      timer.setBy(now + GAP);
    }
  }

  /** Members come and go too often for their ends to be kept. */
  private void forgetEnds(long now) {
    for (Map.Entry<Long, Long> each : List.copyOf(endedAt.entrySet())) {
      if (now - each.getValue() >= REMEMBER_END) {
        endedAt.remove(each.getKey());
        listings.forget(each.getKey(), now);
      } else {
        forgetting.setBy(now + REMEMBER_END);
      }
    }
  }

  private void look(long now) {
    for (Map.Entry<Long, Watch> each : List.copyOf(watches.entrySet())) {
      Listing listing = listings.findLive(each.getKey());
      if (listing != null) {
        look(listing, each.getValue(), now);
      }
    }
    if (!watches.isEmpty()) {
      timer.set(now + GAP);
    }
  }

  private void look(Listing listing, Watch watch, long now) {
    boolean wasReachable = watch.reachable;
    watch.reachable = environment.adverts().isReachable(listing.maker());
    if (watch.reachable) {
      if (!wasReachable) {
        gossip.onListing(listing.id(), now); // It is not passed on while its maker is out of reach.
      }
      watch.reachedAt = now;
      if (watch.lapsed) {
        watch.lapsed = false;
        targets.activate(listing, now, now);
      }
    } else if (watch.lapsed && now - watch.reachedAt >= REMEMBER) {
      listings.forget(listing.id(), now);
    } else if (!watch.lapsed
        && now - watch.reachedAt >= environment.streamSettings().retentionNanos()) {
      watch.lapsed = true;
      long before = stock.removed();
      targets.deactivate(listing, now);
      if (stock.removed() > before) {
        environment.warn(
            "dropped %s messages for %s, whose members are out of reach; make it durable to keep them"
                .formatted(stock.removed() - before, listing.spec().name()));
      }
    }
  }
}
