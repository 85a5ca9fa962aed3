package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.LONG_AGO;

import io.dunlin.core.base.Counter;
import io.dunlin.core.store.Boot;
import io.dunlin.core.store.Journal;
import io.dunlin.core.store.RecordKind;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stored subscriptions that this node has heard of, and those that it knows to have ended. */
final class Listings {
  static final int MAX_LIVE = 100_000;
  private static final int MAX_ENDED = 100_000;

  /** Hears of an id that has begun or ended, or whose end has been forgotten. */
  interface Listener {
    void onChange(long id, long now);
  }

  /**
   * A tombstone.
   *
   * @param unheard whether it was made here, and no other node is known to have it
   */
  record Ended(boolean durable, boolean unheard) {}

  private final Environment environment;
  private final Journal journal;
  private final Map<Long, Listing> live = new LinkedHashMap<>();
  private final Map<SubscriptionName, List<Listing>> byName = new LinkedHashMap<>();
  private final Map<Long, Ended> ended = new LinkedHashMap<>();
  private final Map<Long, Long> recordIds = new LinkedHashMap<>();
  private final Map<Long, Long> firstOffered = new LinkedHashMap<>();
  private final Set<Long> unstored = new LinkedHashSet<>();
  private final Set<Long> unheard = new LinkedHashSet<>();
  private final List<Listener> listeners = new ArrayList<>();

  Listings(Environment environment) {
    this.environment = environment;
    journal = environment.journal();
    Boot boot = environment.boot();
    journal.replay(
        RecordKind.SUBSCRIPTION,
        (recordId, in) -> {
          long id;
          if (in.u8() != 0) {
            boolean sameBoot = in.i64() == boot.id();
            long created = in.i64() - boot.uptimeNanos();
            Listing listing = Listing.read(in, sameBoot ? created : LONG_AGO);
            index(listing);
            id = listing.id();
            firstOffered.put(id, in.varint());
          } else {
            id = in.i64();
            bury(id, new Ended(in.u8() != 0, in.u8() != 0));
          }
          recordIds.put(id, recordId);
        });
    environment.identity().onStored(this::store);
  }

  void listen(Listener listener) {
    listeners.add(listener);
  }

  Collection<Listing> live() {
    return live.values();
  }

  Set<Long> endedIds() {
    return ended.keySet();
  }

  @Nullable Listing findLive(long id) {
    return live.get(id);
  }

  @Nullable Ended findEnded(long id) {
    return ended.get(id);
  }

  List<Listing> named(SubscriptionName name) {
    return List.copyOf(byName.getOrDefault(name, List.of()));
  }

  /** The id of this node's first message that it has been offered; 0 until its back-fill. */
  long firstOffered(Listing listing) {
    return firstOffered.getOrDefault(listing.id(), 0L);
  }

  void setFirstOffered(Listing listing, long message) {
    firstOffered.put(listing.id(), message);
    unstored.add(listing.id());
    store();
  }

  /** Says whether it was news. */
  boolean add(Listing listing, long now) {
    if (live.containsKey(listing.id()) || ended.containsKey(listing.id())) {
      return false;
    }
    if (live.size() >= MAX_LIVE) {
      environment.context().count(Counter.DROP_OVERFLOW);
      return false;
    }
    index(listing);
    onChange(listing.id(), now);
    return true;
  }

  void end(long id, Ended how, long now) {
    if (!ended.containsKey(id)) {
      unindex(id);
      bury(id, how);
      onChange(id, now);
      if (ended.size() > MAX_ENDED) {
        forget(ended.keySet().iterator().next(), now);
      }
    }
  }

  /** Drops all trace of an id. */
  void forget(long id, long now) {
    unindex(id);
    ended.remove(id);
    unheard.remove(id);
    onChange(id, now);
  }

  /** The ends that were made here, and that no other node is known to have. */
  List<Long> unheard() {
    return List.copyOf(unheard);
  }

  void onHeard(long id) {
    Ended how = ended.get(id);
    if (how != null && unheard.remove(id)) {
      ended.put(id, new Ended(how.durable(), false));
      unstored.add(id);
      store();
    }
  }

  /** Writes what is unwritten, which a full disk may have put off. */
  private void store() {
    if (!unstored.isEmpty() && environment.identity().ensureStored()) {
      unstored.forEach(this::write);
      unstored.clear();
    }
  }

  private void onChange(long id, long now) {
    unstored.add(id);
    store();
    listeners.forEach(listener -> listener.onChange(id, now));
  }

  private void index(Listing listing) {
    live.put(listing.id(), listing);
    byName.computeIfAbsent(listing.spec().name(), unused -> new ArrayList<>(1)).add(listing);
  }

  private void unindex(long id) {
    Listing listing = live.remove(id);
    firstOffered.remove(id);
    if (listing != null) {
      byName.computeIfPresent(
          listing.spec().name(),
          (name, rest) -> rest.remove(listing) && rest.isEmpty() ? null : rest);
    }
  }

  private void bury(long id, Ended how) {
    ended.put(id, how);
    if (how.unheard()) {
      unheard.add(id);
    }
  }

  private void write(long id) {
    Listing listing = live.get(id);
    Ended how = ended.get(id);
    WireWriter out = new WireWriter();
    if (listing != null) {
      Boot boot = environment.boot();
      listing.write(out.u8(1).i64(boot.id()).i64(boot.uptimeNanos() + listing.createdNanos()));
      out.varint(firstOffered(listing));
    } else if (how != null) {
      out.u8(0).i64(id).u8(how.durable() ? 1 : 0).u8(how.unheard() ? 1 : 0);
    }
    Long recordId = recordIds.get(id);
    if (recordId == null) {
      if (out.size() > 0) {
        recordIds.put(id, journal.put(RecordKind.SUBSCRIPTION, out));
      }
    } else if (out.size() > 0) {
      journal.replace(recordId, RecordKind.SUBSCRIPTION, out);
    } else {
      recordIds.remove(id);
      journal.free(recordId);
    }
  }
}
