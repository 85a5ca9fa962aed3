package io.dunlin.core.stream;

import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.base.Context;
import io.dunlin.core.link.Link;
import io.dunlin.core.link.LinkListener;
import io.dunlin.core.link.Links;
import io.dunlin.core.link.SiteTie;
import io.dunlin.core.route.RouteListener;
import io.dunlin.core.route.Router;
import io.dunlin.core.route.Routing;
import io.dunlin.core.site.Keys;
import io.dunlin.core.site.Sites;
import io.dunlin.core.wire.Dispatcher;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.RouteFrames.Query;
import io.dunlin.core.wire.SiteId;
import io.dunlin.core.wire.StreamFrames.Data;
import io.dunlin.core.wire.StreamFrames.Head;
import io.dunlin.core.wire.StreamFrames.Plea;
import io.dunlin.core.wire.StreamFrames.Row;
import io.dunlin.core.wire.StreamFrames.Skip;
import io.dunlin.core.wire.StreamFrames.Stripe;
import io.dunlin.core.wire.StreamFrames.Want;
import io.dunlin.core.wire.StreamId;
import io.dunlin.core.wire.SubscriptionFrames.Noted;
import io.dunlin.core.wire.SubscriptionFrames.Offer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The stream layer's front: publications and subscriptions above it, and frames below. */
public final class Streams implements RouteListener, LinkListener {
  private static final int MAX_SUBSCRIPTIONS = 100_000;

  /** Neighbours that all heard one flooded frame must not all repeat it at the same moment. */
  private static final long FLOOD_JITTER = 10 * MILLI;

  private final Environment environment;
  private final Logs logs;
  private final Gossip gossip;
  private final Sources sources;
  private final Directory directory;
  private final Map<Subscriber, LocalRegistration> subscribers = new LinkedHashMap<>();
  private final Map<Subscriber, LocalRegistration> taps = new LinkedHashMap<>();
  private long subscriptionsMade;

  public Streams(Context context, StreamSettings settings, Links links) {
    Router router = new Router(context.fork(), links, this);
    Sites sites =
        new Sites(context, settings.sites(), settings.name(), links, router, this::treeKeys);
    environment =
        new Environment(
            context,
            settings,
            links,
            router,
            sites,
            new Heads(context, links),
            new SparePages(settings.retentionBytes() / 8));
    logs = new Logs(environment);
    gossip = new Gossip(environment);
    sources = new Sources(environment, gossip);
    directory = new Directory(environment, logs, sources);
    new Audience(environment, logs).listen();
    links.addListener(this);

    Dispatcher<Link> near = links.frames();
    near.on(FrameType.DATA, Data::read, this::onData);
    near.on(FrameType.STRIPE, Stripe::read, this::onStripe);
    near.on(FrameType.HEAD, Head::read, this::onHead);
    near.on(
        FrameType.OWN_DATA,
        (from, body, now) -> onData(from, Data.readOwn(from.node(), body), now));
    near.on(FrameType.WANT, Want::read, this::onWant);
    near.on(FrameType.SKIP, Skip::read, (from, skip, now) -> onSkip(skip));
    near.on(FrameType.PLEA, Plea::read, this::onPlea);
    near.on(FrameType.ROW, Row::read, (from, row, now) -> onRow(row, now));
    Dispatcher<NodeId> far = router.frames();
    far.on(FrameType.OFFER, Offer::read, this::onOffer);
    far.on(FrameType.NOTED, Noted::read, (from, it, now) -> interests(from, now).onNoted(it, now));
    far.on(FrameType.FORGOTTEN, (from, body, now) -> interests(from, now).onForgotten(now));
  }

  public Router router() {
    return environment.router();
  }

  public Sites sites() {
    return environment.sites();
  }

  public Adverts adverts() {
    return directory;
  }

  public Publication publish(String topic, int priority, long nowNanos) {
    return logs.open(topic, priority, nowNanos);
  }

  /** Whether there is room for another stream. */
  public boolean canPublish() {
    return !logs.isFull();
  }

  public void holdDiscovery(boolean held, long nowNanos) {
    logs.turnout().hold(held, nowNanos);
  }

  public Subscription subscribe(String pattern, Inbox inbox, long nowNanos) {
    Topics.checkPattern(pattern);
    if (subscribers.size() >= MAX_SUBSCRIPTIONS) {
      throw new IllegalStateException(
          "this node already has " + MAX_SUBSCRIPTIONS + " subscriptions; use a wildcard instead");
    }
    Subscriber subscriber =
        new Subscriber(
            environment.context(), subscriptionsMade++, pattern, inbox, this::remove, nowNanos);
    LocalRegistration registration = new LocalRegistration(subscriber, Log::start);
    subscribers.put(subscriber, registration);
    sites().onKeysChanged();
    logs.register(registration, nowNanos);
    sources.all().forEach(source -> source.interests().add(subscriber, nowNanos));
    return subscriber;
  }

  /** Subscribes to this node's own streams alone, from a time that may be past. */
  public Subscription tap(String pattern, long sinceNanos, Inbox inbox, long nowNanos) {
    Subscriber subscriber =
        new Subscriber(
            environment.context(), subscriptionsMade++, pattern, inbox, this::remove, nowNanos);
    long sinceMicros = Math.max(0, sinceNanos / MICRO);
    LocalRegistration registration =
        new LocalRegistration(subscriber, log -> log.seek(sinceMicros));
    taps.put(subscriber, registration);
    logs.register(registration, nowNanos);
    return subscriber;
  }

  /** The applications' streams. */
  public List<TopicStatus> topics() {
    return logs.all().stream()
        .map(Log::status)
        .filter(it -> !it.topic().startsWith(Topics.RESERVED))
        .toList();
  }

  public List<SubscriptionStatus> subscriptions() {
    return subscribers.keySet().stream()
        .map(Subscriber::status)
        .filter(it -> !it.pattern().startsWith(Topics.RESERVED))
        .toList();
  }

  /** Ends every subscription, and tells other nodes that this one publishes no more. */
  public void leave(long nowNanos) {
    List.copyOf(subscribers.keySet()).forEach(subscriber -> subscriber.close(nowNanos));
    environment.router().beacon().leave(nowNanos);
  }

  /** Whether every publisher within reach knows of each subscription that has ended. */
  public boolean isSettled() {
    return sources.all().stream().noneMatch(source -> source.interests().isEnding());
  }

  @Override
  public void onQuery(Query query, long nowNanos) {
    sources.source(query.origin(), nowNanos).onQuery(query, subscribers.keySet(), nowNanos);
    sites().onQuery(query, nowNanos);
    directory.onQuery(query, nowNanos);
  }

  @Override
  public void onParentChanged(NodeId origin, long nowNanos) {
    Source source = sources.find(origin);
    if (source != null) {
      source.onParentChanged(nowNanos);
    }
  }

  @Override
  public void onChildGone(NodeId origin, Link child, long nowNanos) {
    Source source = sources.find(origin);
    if (source != null) {
      source.copies().forEach(copy -> copy.stream().removeFeed(child));
    } else if (isOurs(origin)) {
      logs.all().forEach(log -> log.stream().removeFeed(child));
    }
  }

  @Override
  public void onLinkUp(Link link, long nowNanos) {
    logs.turnout().onNews(nowNanos);
    for (Source source : sources.all()) {
      if (!source.isReachable()) {
        source.copies().forEach(copy -> copy.onNewNeighbour(nowNanos));
      }
    }
  }

  private void remove(Subscriber subscriber, long now) {
    LocalRegistration registration =
        (taps.containsKey(subscriber) ? taps : subscribers).remove(subscriber);
    if (registration != null) {
      registration.closeReaders();
      logs.unregister(registration, false);
    }
    sources.all().forEach(source -> source.interests().remove(subscriber, now));
  }

  private Keys treeKeys() {
    List<String> patterns = subscribers.keySet().stream().map(Subscriber::pattern).toList();
    return TreeKeys.of(logs.topics(), logs.keys(), patterns, directory.sought(), router());
  }

  private boolean isOurs(NodeId origin) {
    return origin.equals(environment.links().self());
  }

  private Interests interests(NodeId origin, long now) {
    return sources.source(origin, now).interests();
  }

  private @Nullable Stream ownStream(StreamId id) {
    Log log = isOurs(id.origin()) ? logs.get(id.number()) : null;
    return log == null ? null : log.stream();
  }

  private @Nullable Copy copy(StreamId id, long now) {
    return isOurs(id.origin()) ? null : sources.copy(id, now);
  }

  /** Bytes are kept even if nobody here wants them, since a neighbour soon may. */
  private void onData(Link from, Data data, long now) {
    gossip.onAnswered(data.stream(), data.offset(), data.end());
    Copy copy = copy(data.stream(), now);
    if (copy != null
        && copy.onBytes(from, data.offset(), data.bytes(), data.from(), data.length(), now)
        && environment.settings().routing() == Routing.FLOOD) {
      long offset = data.offset();
      long end = data.end();
      Context context = environment.context();
      context
          .timer(at -> Flooding.spread(environment, copy.stream(), offset, end, at))
          .set(now + context.jitter(0, FLOOD_JITTER));
    }
  }

  private void onStripe(Link from, Stripe stripe, long now) {
    Copy copy = sources.find(stripe.stream());
    if (copy != null) {
      copy.onStripe(from, stripe, now);
    }
  }

  private void onHead(Link from, Head head, long now) {
    Copy copy = sources.find(head.stream());
    if (copy != null) {
      copy.onHead(from, head.length(), now);
    }
  }

  private void onSkip(Skip skip) {
    Copy copy = sources.find(skip.stream());
    if (copy != null) {
      copy.onSkip(skip);
    }
  }

  private void onWant(Link from, Want want, long now) {
    Copy copy = copy(want.stream(), now);
    Stream stream = copy == null ? ownStream(want.stream()) : copy.stream();
    if (stream == null || from.tie() == SiteTie.BARRED) {
      return;
    }
    if (copy != null) {
      if (want.haul().site() != SiteId.NONE) {
        router().carry(want.stream().origin(), want.haul().site(), now);
      }
      stream.setPriority(want.priority());
      copy.learnHead(want.head());
    }
    environment.router().admit(want.stream().origin(), from, want.serial(), now);
    stream.onWant(from, want, now);
  }

  private void onPlea(Link from, Plea plea, long now) {
    Copy copy = sources.find(plea.stream());
    Stream stream = copy == null ? ownStream(plea.stream()) : copy.stream();
    if (stream != null) {
      gossip.onPlea(from, plea, stream, now);
    }
    if (copy != null && copy.isStuck()) {
      gossip.plead(copy, now);
    }
  }

  private void onRow(Row row, long now) {
    Copy copy = sources.find(row.stream());
    if (copy != null) {
      gossip.onRow(row, copy, now);
    }
  }

  private void onOffer(NodeId from, Offer offer, long now) {
    Source source = sources.source(from, now);
    source.interests().onOffer(offer, source::copy, now);
  }
}
