package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.post.LetterType;
import io.dunlin.core.post.Party;
import io.dunlin.core.post.Session;
import io.dunlin.core.queue.LeaseLetters.Ref;
import io.dunlin.core.queue.LeaseLetters.Tallies;
import io.dunlin.core.queue.LeaseLetters.Tally;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The leases that this node holds, by owner. Each new session begins by reclaiming them, before any
 * consumer attaches, so that an owner that lost touch or restarted does not send them here again.
 */
final class Owners implements Party {
  private static final long REMEMBER = 600 * SECOND;

  private final Environment environment;
  private final Map<Long, Owner> owners = new LinkedHashMap<>();

  Owners(Environment environment) {
    this.environment = environment;
    environment.post().join(this);
  }

  Owner of(Session session) {
    return owners.computeIfAbsent(session.store(), unused -> new Owner(session));
  }

  @Nullable Held findHeld(long store, long token) {
    Owner owner = owners.get(store);
    return owner == null ? null : owner.held.get(token);
  }

  List<Held> allHeld() {
    return owners.values().stream().flatMap(owner -> owner.held.values().stream()).toList();
  }

  static Map<Owner, List<Held>> byOwner(Collection<Held> leases) {
    Map<Owner, List<Held>> groups = new LinkedHashMap<>();
    leases.forEach(held -> groups.computeIfAbsent(held.owner, it -> new ArrayList<>()).add(held));
    return groups;
  }

  static void forget(Held held) {
    held.state = Held.State.OVER;
    held.owner.held.remove(held.ref.token(), held);
  }

  /** Ends leases, so that their messages can go to any consumer. */
  static void release(Collection<Held> leases, long now) {
    byOwner(leases)
        .forEach(
            (owner, group) -> {
              List<Tally> tallies = group.stream().map(Held::tally).toList();
              group.forEach(Owners::forget);
              if (!owner.send(new Tallies(LetterType.RELEASE, tallies), now)) {
                owner.unreported.addAll(tallies);
              }
            });
  }

  /** Tells owners the counts of leases that this node keeps. */
  static void reclaim(Collection<Held> leases, long now) {
    byOwner(leases)
        .forEach(
            (owner, group) ->
                owner.send(
                    new Tallies(LetterType.RECLAIM, group.stream().map(Held::tallyAhead).toList()),
                    now));
  }

  /** This node has taken over a message that it holds the lease of. */
  void onTakenOver(Held held, long entry) {
    held.owner.held.remove(held.ref.token());
    held.owner = of(environment.post().local());
    held.ref = new Ref(entry, held.ref.token());
    held.owner.held.put(held.ref.token(), held);
  }

  @Override
  public void onOpen(Session session, long now) {
    Owner owner = owners.get(session.store());
    if (owner != null) {
      owner.session = session;
      reclaim(owner.held.values(), now);
      session.send(new Tallies(LetterType.RELEASE, List.copyOf(owner.unreported)), now);
      owner.unreported.clear();
    }
  }

  @Override
  public void onClose(Session session, long now) {
    owners
        .values()
        .removeIf(it -> it.session == null && it.held.isEmpty() && now - it.lostAt >= REMEMBER);
    Owner owner = owners.get(session.store());
    if (owner != null) {
      owner.session = null;
      owner.lostAt = now;
    }
  }

  @Override
  public void addAwaited(Set<Long> stores) {
    for (Owner owner : owners.values()) {
      if (!owner.held.isEmpty()) {
        stores.add(owner.store);
      }
    }
  }
}
