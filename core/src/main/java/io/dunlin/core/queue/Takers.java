package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.post.LetterType;
import io.dunlin.core.post.Session;
import io.dunlin.core.post.Sorter;
import io.dunlin.core.queue.LeaseLetters.Grant;
import io.dunlin.core.queue.LeaseLetters.Notice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** This node's consumers, and the letters that owners send them. */
final class Takers implements Interests.Listener {
  private static final long RECHECK = 10 * MILLI;

  private final Environment environment;
  private final Interests interests;
  private final Owners owners;
  private final Settlements settlements;
  private final Carrier carrier;
  private final Map<String, Set<Taker>> byQueue = new LinkedHashMap<>();
  private final Map<Long, Demand> demands = new LinkedHashMap<>();
  private final Set<Taker> unsure = new LinkedHashSet<>();
  private final Timer rechecking;
  private long demandsMade;

  Takers(
      Environment environment,
      Interests interests,
      Owners owners,
      Settlements settlements,
      Carrier carrier) {
    this.environment = environment;
    this.interests = interests;
    this.owners = owners;
    this.settlements = settlements;
    this.carrier = carrier;
    rechecking = environment.context().timer(this::wakeUnsure);
    interests.listen(this);
    Sorter letters = environment.letters();
    letters.on(LetterType.LEASE, Grant::read, this::onGrant);
    letters.on(LetterType.DRAINED, Notice.reader(LetterType.DRAINED), this::onDrained);
    letters.on(LetterType.CONTENDED, Notice.reader(LetterType.CONTENDED), this::onContended);
  }

  /** Makes a consumer, which takes nothing until it is opened. */
  Taker create(String queue, String selector, Runnable wake, long now) {
    interests.add(queue, now);
    Taker taker = new Taker(environment, this, queue, selector, wake);
    byQueue.computeIfAbsent(queue, unused -> new LinkedHashSet<>()).add(taker);
    return taker;
  }

  List<Taker> of(String queue) {
    Set<Taker> takers = byQueue.get(queue);
    return takers == null ? List.of() : List.copyOf(takers);
  }

  List<Taker> all() {
    return byQueue.values().stream().flatMap(Set::stream).toList();
  }

  void closeAll(long now) {
    all().forEach(taker -> taker.close(now));
  }

  /** Has leases delivered again, first, here; or gives them up, if that cannot or must not be. */
  void fail(List<Held> leases, long now) {
    List<Held> kept = new ArrayList<>();
    List<Held> ended = new ArrayList<>();
    for (int i = leases.size() - 1; i >= 0; i--) {
      Held held = leases.get(i);
      held.failures++;
      if (held.taker.isClosed() || held.failures >= Queues.MAX_FAILURES) {
        ended.add(held);
      } else {
        held.taker.deliverAgain(held, now);
        kept.add(held);
      }
    }
    Owners.reclaim(kept, now);
    Owners.release(ended, now);
  }

  void putBack(Held held, long now) {
    held.deliveries--;
    if (held.taker.isClosed()) {
      Owners.release(List.of(held), now);
    } else {
      held.taker.deliverAgain(held, now);
    }
  }

  void remove(Taker taker, long now) {
    byQueue.computeIfPresent(
        taker.queue, (queue, rest) -> rest.remove(taker) && rest.isEmpty() ? null : rest);
    interests.remove(taker.queue, now);
  }

  List<Session> ownersOf(String queue) {
    return interests.ownersOf(queue);
  }

  /** If they are not, the consumer is woken to ask again. */
  boolean areOwnersKnown(Taker taker, long now) {
    boolean known = interests.areOwnersKnown(taker.queue, now) && !carrier.isBehind(taker.queue);
    if (!known) {
      unsure.add(taker);
      rechecking.setBy(now + RECHECK);
    }
    return known;
  }

  Demand newDemand(Taker taker, Session session) {
    Demand demand = new Demand(demandsMade++, taker, session);
    demands.put(demand.id, demand);
    return demand;
  }

  void forget(Demand demand) {
    demands.remove(demand.id);
  }

  void discard(Held held, long now) {
    settlements.acknowledge(held, now);
  }

  void onDelivered(Held held, long now) {
    if (Names.isExclusive(held.taker.queue)) {
      carrier.onDelivered(held.ref.entry(), now);
    }
  }

  @Override
  public void onHave(Session owner, String queue, boolean have, long now) {
    for (Taker taker : of(queue)) {
      if (have) {
        taker.attach(owner, now);
      } else {
        taker.detach(owner, now);
      }
    }
  }

  private @Nullable Demand find(Session session, long id) {
    Demand demand = demands.get(id);
    return demand != null && demand.session.equals(session) ? demand : null;
  }

  private void onGrant(Session session, Grant grant, long now) {
    Demand demand = find(session, grant.consumer());
    if (demand != null) {
      demand.lastToken = grant.tally().ref().token();
      demand.taker.onLease(
          new Held(demand, owners.of(session), grant.tally(), grant.content(), now), now);
    }
  }

  private void onDrained(Session session, Notice drained, long now) {
    Demand demand = find(session, drained.subject());
    if (demand != null) {
      demand.onDrained();
      demand.taker.wake();
    }
  }

  private void onContended(Session session, Notice contended, long now) {
    Demand demand = find(session, contended.subject());
    if (demand != null) {
      demand.contended = true;
      demand.taker.watchStaleness(demand, now);
    }
  }

  private void wakeUnsure(long now) {
    unsure.forEach(Taker::wake);
    unsure.clear();
  }
}
