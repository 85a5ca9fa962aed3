package io.dunlin.core.queue;

import io.dunlin.core.base.Counter;
import io.dunlin.core.base.FairQueue;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.base.Trouble.Kind;
import io.dunlin.core.post.Session;
import io.dunlin.core.queue.LeaseLetters.Attach;
import io.dunlin.core.queue.LeaseLetters.Detach;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One consumer on this node. It attaches to its queue's owners once it is polled. */
final class Taker implements Receiver {
  private static final long MAX_FETCHED_BYTES = 4 << 20;

  /** What waits for this many horizons is given back, if another consumer could have it. */
  private static final int STALE_HORIZONS = 3;

  final String queue;

  private final Environment environment;
  private final Takers takers;
  private final String selector;
  private final Runnable wake;
  private final Appetite appetite = new Appetite();
  private final Map<Session, Demand> demands = new LinkedHashMap<>();
  private final FairQueue<Held> fetched = new FairQueue<>();
  private final ArrayDeque<Held> again = new ArrayDeque<>(0);
  private final Timer staleness;
  private LongConsumer onClose = now -> {};
  private long fetchedBytes;
  private long delivered;
  private boolean open;
  private boolean asking;
  private boolean starving;
  private boolean closed;

  Taker(Environment environment, Takers takers, String queue, String selector, Runnable wake) {
    this.environment = environment;
    this.takers = takers;
    this.queue = queue;
    this.selector = selector;
    this.wake = wake;
    staleness = environment.context().timer(this::giveBackIfStale);
  }

  /** Lets it take messages. */
  void open() {
    open = true;
    wake();
  }

  void onClose(LongConsumer action) {
    onClose = action;
  }

  boolean isOpen() {
    return open;
  }

  /** The target is the subscription that it consumes, if any. */
  ConsumerStatus status(@Nullable Target target) {
    boolean waiting = asking && fetched.peek() == null && again.isEmpty() && !appetite.isWorking();
    return target == null
        ? new ConsumerStatus(queue, "", selector, delivered, waiting)
        : new ConsumerStatus(
            target.spec.name().toString(),
            target.spec.pattern(),
            target.spec.selector(),
            delivered,
            waiting);
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public @Nullable Lease poll(long now) {
    if (!open || closed) {
      return null;
    }
    appetite.onPoll(now);
    for (Held held = next(now); held != null; held = next(now)) {
      if (!held.owner.isLocal() && environment.post().isFading(held.demand.session, now)) {
        again.addFirst(held);
        pause(now); // Its owner may have leased it to another consumer by now.
        break;
      }
      held.state = Held.State.WITH_APPLICATION;
      held.owner.held.put(held.ref.token(), held);
      if (held.message().expired(now)) {
        environment.context().count(Counter.MESSAGES_EXPIRED);
        environment.note(Kind.EXPIRED, held.message().destination(), "", now);
        takers.discard(held, now);
      } else {
        held.deliveries++;
        delivered++;
        appetite.onTaken(now);
        takers.onDelivered(held, now);
        return held;
      }
    }
    starving = true;
    if (!asking) {
      asking = true;
      takers.ownersOf(queue).forEach(session -> attach(session, now));
    }
    demands.values().forEach(demand -> topUp(demand, now));
    return null;
  }

  @Override
  public boolean isCurrent(long now) {
    if (closed) {
      return true;
    }
    boolean current = open && asking && takers.areOwnersKnown(this, now);
    for (Demand demand : demands.values()) {
      current &= demand.isDrained(now);
    }
    Demand local = demands.get(environment.post().local());
    if (current && local != null) {
      local.forgetDrained(); // Asking costs nothing, and what this node sends next must be seen.
    }
    return current && fetched.peek() == null && again.isEmpty();
  }

  @Override
  public void pause(long now) {
    asking = false;
    List.copyOf(demands.keySet()).forEach(session -> detach(session, now));
    Owners.release(List.copyOf(again), now);
    again.clear();
  }

  @Override
  public void close(long now) {
    if (!closed) {
      pause(now);
      closed = true;
      staleness.cancel();
      takers.remove(this, now);
      onClose.accept(now);
    }
  }

  void wake() {
    starving = false;
    wake.run();
  }

  void attach(Session session, long now) {
    if (asking && !demands.containsKey(session)) {
      Demand demand = takers.newDemand(this, session);
      demands.put(session, demand);
      session.send(new Attach(demand.id, queue, selector), now);
      demand.topUp(0, true, now);
    }
  }

  /** Ends the attachment to one owner, and gives back what came from it and is still unseen. */
  void detach(Session session, long now) {
    Demand demand = demands.remove(session);
    if (demand == null) {
      return;
    }
    takers.forget(demand);
    session.send(new Detach(demand.id, demand.lastToken), now);
    List<Held> unseen = new ArrayList<>();
    List<Held> others = new ArrayList<>();
    for (Held held = fetched.poll(); held != null; held = fetched.poll()) {
      (held.demand.equals(demand) ? unseen : others).add(held);
    }
    others.forEach(held -> fetched.add(held.message().priority(), held));
    unseen.forEach(held -> fetchedBytes -= held.message().length());
    Owners.release(unseen, now);
    wake();
  }

  void onLease(Held held, long now) {
    fetched.add(held.message().priority(), held);
    fetchedBytes += held.message().length();
    watchStaleness(held.demand, now);
    if (starving) {
      wake();
    }
  }

  /** Makes a lease the next to be delivered. */
  void deliverAgain(Held held, long now) {
    held.state = Held.State.WAITING;
    held.waitingSince = now;
    again.addFirst(held);
    watchStaleness(held.demand, now);
    wake();
  }

  void watchStaleness(Demand demand, long now) {
    if (demand.contended && !staleness.isSet()) {
      staleness.set(now + patience(demand));
    }
  }

  private @Nullable Held next(long now) {
    Held held = again.poll();
    if (held != null) {
      return held;
    }
    held = fetched.poll();
    if (held != null) {
      starving = false;
      fetchedBytes -= held.message().length();
      held.demand.onTaken(held.message().length());
      topUp(held.demand, now);
    }
    return held;
  }

  private void topUp(Demand demand, long now) {
    long window =
        fetchedBytes > MAX_FETCHED_BYTES ? 0 : appetite.window(demand.session.roundTripNanos());
    demand.topUp(window, starving, now);
  }

  private static long patience(Demand demand) {
    return STALE_HORIZONS * Appetite.horizon(demand.session.roundTripNanos());
  }

  private void giveBackIfStale(long now) {
    Held first = again.isEmpty() ? fetched.peek() : again.peek();
    if (first == null) {
      return;
    }
    long staleAt = first.waitingSince + patience(first.demand);
    if (now < staleAt) {
      staleness.set(staleAt);
    } else if (demands.values().stream().anyMatch(demand -> demand.contended)) {
      pause(now);
    }
  }
}
