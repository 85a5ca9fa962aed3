package io.dunlin.core.queue;

import io.dunlin.core.queue.Listings.Ended;
import io.dunlin.core.queue.Outcome.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Opens and ends stored subscriptions for this node's consumers, by sections 8.3.2 to 8.3.4. */
final class Subscriptions implements Listings.Listener {
  /** A name's consumers on this node, those that are still opening included. */
  private static final class Use {
    final SubscriptionSpec spec;
    final String queue;
    int consumers;
    int open;

    Use(SubscriptionSpec spec) {
      this.spec = spec;
      queue = Names.queueOf(spec);
    }
  }

  private final Environment environment;
  private final Listings listings;
  private final Targets targets;
  private final Takers takers;
  private final Claims claims;
  private final Gossip gossip;
  private final Map<SubscriptionName, Use> uses = new LinkedHashMap<>();

  Subscriptions(
      Environment environment,
      Listings listings,
      Targets targets,
      Takers takers,
      Claims claims,
      Gossip gossip) {
    this.environment = environment;
    this.listings = listings;
    this.targets = targets;
    this.takers = takers;
    this.claims = claims;
    this.gossip = gossip;
    listings.listen(this);
  }

  Receiver subscribe(SubscriptionSpec spec, Runnable wake, Completion opened, long now) {
    Listing.check(spec);
    if (listings.live().size() >= Listings.MAX_LIVE && listings.named(spec.name()).isEmpty()) {
      throw new IllegalStateException(
          "the mesh already has " + Listings.MAX_LIVE + " stored subscriptions; unsubscribe some");
    }
    Taker taker = takers.create(Names.queueOf(spec), "", wake, now);
    Use use = uses.computeIfAbsent(spec.name(), unused -> new Use(spec));
    if (use.consumers > 0 && !(spec.shared() && spec.equals(use.spec))) {
      refuse(taker, inUse(spec.name()), opened, now);
      return taker;
    }
    use.consumers++;
    claims.hold(use.queue, now);
    taker.onClose(at -> onClosed(use, taker.isOpen(), at));
    long calledAt = now;
    Waits waits = environment.waits();
    waits.until(waits::isDiscovered, at -> check(use, taker, calledAt, opened, at), now);
    return taker;
  }

  void unsubscribe(SubscriptionName name, Completion completion, long now) {
    environment
        .waits()
        .until(
            environment.waits()::isDiscovered,
            at ->
                claims.ask(
                    queuesOf(listings.named(name)),
                    (inUse, answeredAt) -> end(name, inUse, completion, answeredAt),
                    at),
            now);
  }

  /** A node that could not reach this one may end a subscription that is in use here. */
  @Override
  public void onChange(long id, long now) {
    if (!uses.isEmpty() && listings.findLive(id) == null) {
      environment.waits().soon(this::relistOpen);
    }
  }

  private void relistOpen(long now) {
    uses.values().stream().filter(use -> use.open > 0).forEach(use -> ensureListed(use, now, now));
  }

  private void check(Use use, Taker taker, long calledAt, Completion opened, long now) {
    List<Listing> rivals = rivalsOf(use);
    if (rivals.stream().anyMatch(rival -> rival.spec().shared() != use.spec.shared())) {
      String kind = use.spec.shared() ? "unshared" : "shared";
      refuse(
          taker,
          new Outcome(
              Status.CONFLICT,
              use.spec.name()
                  + " exists, and is "
                  + kind
                  + "; unsubscribe it, or use another name"),
          opened,
          now);
      return;
    }
    List<String> contested = new ArrayList<>(queuesOf(rivals));
    if (!use.spec.shared()) {
      contested.add(use.queue);
    }
    claims.ask(contested, (inUse, at) -> open(use, taker, inUse, calledAt, opened, at), now);
  }

  private void open(
      Use use, Taker taker, boolean inUse, long calledAt, Completion opened, long now) {
    if (inUse || taker.isClosed()) {
      refuse(taker, inUse ? inUse(use.spec.name()) : Outcome.DONE, opened, now);
    } else if (!environment.identity().ensureStored()) {
      refuse(taker, Sender.DISK_FULL, opened, now);
    } else {
      rivalsOf(use).stream().filter(Listing::isDurable).forEach(rival -> delist(rival, now));
      boolean made = ensureListed(use, calledAt, now);
      use.open++;
      taker.open();
      if (made) {
        gossip.whenSpread(at -> opened.onOutcome(Outcome.DONE), now);
      } else {
        environment.journal().inTurn(at -> opened.onOutcome(Outcome.DONE), now);
      }
    }
  }

  /** Says whether it had to make a listing. */
  private boolean ensureListed(Use use, long createdNanos, long now) {
    boolean missing = listingsOf(use).isEmpty();
    if (missing) {
      long id = environment.context().random().nextLong();
      targets.list(new Listing(id, use.spec, environment.links().self(), createdNanos), now);
    }
    return missing;
  }

  /** Each node lists its own share in a subscription that is not durable. */
  private List<Listing> listingsOf(Use use) {
    return listings.named(use.spec.name()).stream()
        .filter(listing -> listing.queue().equals(use.queue))
        .filter(
            listing -> listing.isDurable() || listing.maker().equals(environment.links().self()))
        .toList();
  }

  private List<Listing> rivalsOf(Use use) {
    return listings.named(use.spec.name()).stream()
        .filter(listing -> !listing.queue().equals(use.queue))
        .toList();
  }

  private void onClosed(Use use, boolean wasOpen, long now) {
    claims.release(use.queue);
    use.open -= wasOpen ? 1 : 0;
    if (--use.consumers == 0) {
      uses.remove(use.spec.name());
      if (!use.spec.name().durable()) {
        listingsOf(use).forEach(listing -> delist(listing, now));
      }
    }
  }

  private void end(SubscriptionName name, boolean inUse, Completion completion, long now) {
    List<Listing> known = listings.named(name);
    if (inUse || uses.containsKey(name)) {
      completion.onOutcome(inUse(name));
    } else if (known.isEmpty()) {
      completion.onOutcome(
          new Outcome(
              Status.MISSING, "no " + name + " is known here; check its name and client id"));
    } else {
      known.forEach(listing -> delist(listing, now));
      gossip.whenSpread(at -> completion.onOutcome(Outcome.DONE), now);
    }
  }

  private void delist(Listing listing, long now) {
    targets.delist(listing.id(), new Ended(listing.isDurable(), listing.isDurable()), now);
  }

  private static List<String> queuesOf(List<Listing> listings) {
    return listings.stream().map(Listing::queue).distinct().toList();
  }

  private static void refuse(Taker taker, Outcome outcome, Completion opened, long now) {
    taker.close(now);
    opened.onOutcome(outcome);
  }

  private static Outcome inUse(SubscriptionName name) {
    return new Outcome(
        Status.CONFLICT, name + " has an active consumer; close that first, or use another name");
  }
}
