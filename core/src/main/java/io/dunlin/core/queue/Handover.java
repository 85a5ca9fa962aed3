package io.dunlin.core.queue;

import io.dunlin.core.post.LetterType;
import io.dunlin.core.post.Party;
import io.dunlin.core.post.Session;
import io.dunlin.core.queue.Entry.State;
import io.dunlin.core.queue.LeaseLetters.Ref;
import io.dunlin.core.queue.LeaseLetters.Tally;
import io.dunlin.core.queue.SettlementLetters.Item;
import io.dunlin.core.queue.SettlementLetters.Parcel;
import io.dunlin.core.queue.SettlementLetters.Ruling;
import io.dunlin.core.store.RecordKind;
import io.dunlin.core.wire.NodeId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a leaving node's messages new owners: each that an application is working on goes to that
 * application's node, and the rest go to a keeper. A parcel is frozen on disk before it is sent,
 * and is deleted or thawed only on the other store's answer, so a crash at any step leaves one
 * owner.
 */
final class Handover implements Party {
  /**
   * Parcels start small, since one that is cut off stays frozen until the two stores meet again.
   */
  private static final long FIRST_BYTES = 32 << 10;

  private static final long MOST_BYTES = 4 << 20;
  private static final int ITEM_OVERHEAD_BYTES = 256;

  private final Environment environment;
  private final Stock stock;
  private final Gossip gossip;
  private final Map<Long, Doubt> parcels = new LinkedHashMap<>();
  private final Set<Session> unwilling = new LinkedHashSet<>();
  private @Nullable Session keeper;
  private long parcelBytes = FIRST_BYTES;
  private boolean seeking;
  private boolean running;

  Handover(Environment environment, Stock stock, Gossip gossip) {
    this.environment = environment;
    this.stock = stock;
    this.gossip = gossip;
    environment.post().join(this);
    environment
        .letters()
        .on(LetterType.CUSTODY, Ruling.reader(LetterType.CUSTODY), this::onCustody);
  }

  static boolean goesToKeeper(Shelf shelf) {
    return !Names.isTemporary(shelf.name) && !Names.isExclusive(shelf.name);
  }

  void recover() {
    Doubt.load(environment.journal(), RecordKind.PARCEL, stock)
        .forEach(parcel -> parcels.put(parcel.store(), parcel));
  }

  Collection<Doubt> doubts() {
    return parcels.values();
  }

  void seekKeeper(long now) {
    if (!seeking) {
      seeking = true;
      environment.post().review(now);
    }
  }

  /** The nearest willing keeper. It stays the same, so that a queue's order is kept. */
  @Nullable Session keeper() {
    if (keeper == null || !keeper.isOpen() || unwilling.contains(keeper)) {
      keeper = null;
      for (Session session : environment.post().sessions()) {
        if (session.isKeeper()
            && !unwilling.contains(session)
            && (keeper == null || session.roundTripNanos() < keeper.roundTripNanos())) {
          keeper = session;
        }
      }
    }
    return keeper;
  }

  /** Sends what parcels it can, and says whether any awaits an answer that can come. */
  boolean advance(long now) {
    running = true;
    Map<Session, List<Mark>> inHand = new LinkedHashMap<>();
    for (Mark mark : stock.marks()) {
      if (mark.entry.is(State.LEASED)
          && mark.holder != null
          && !mark.holder.isLocal()
          && stock.fitsStore(mark.shelf, mark.entry, mark.holder, now)) {
        inHand.computeIfAbsent(mark.holder, unused -> new ArrayList<>()).add(mark);
      }
    }
    inHand.forEach(
        (holder, marks) -> {
          if (isFree(holder)) {
            marks.sort((one, other) -> Long.compare(one.entry.id, other.entry.id));
            send(holder, marks.subList(0, fitting(marks)), now);
          }
        });
    Session to = keeper();
    if (to != null && isFree(to)) {
      send(to, nextForKeeper(to, now), now);
    }
    return parcels.keySet().stream().anyMatch(it -> environment.post().sessionWith(it) != null);
  }

  void stop() {
    running = false;
    seeking = false;
  }

  void resolve(Doubt parcel, boolean taken, long now) {
    parcels.remove(parcel.store());
    stock.change(
        () -> {
          environment.journal().free(parcel.recordId());
          if (!taken) {
            Doubt.unpin(parcel.marks(), stock, now);
            return;
          }
          for (Mark mark : parcel.marks()) {
            mark.shelf.handedOver++;
            mark.shelf.keepers.add(parcel.storeName());
            stock.remove(mark.shelf, mark.entry, now);
          }
        });
  }

  @Override
  public void onOpen(Session session, long now) {
    Doubt parcel = parcels.get(session.store());
    if (parcel != null) {
      transmit(parcel, session, now);
    }
  }

  @Override
  public boolean wants(NodeId node) {
    return seeking && environment.adverts().mayHave(node, Keeper.ADVERT);
  }

  @Override
  public void addAwaited(Set<Long> stores) {
    stores.addAll(parcels.keySet());
  }

  private boolean isFree(Session session) {
    return session.isStored()
        && !unwilling.contains(session)
        && !parcels.containsKey(session.store());
  }

  private long weightOf(Entry entry) {
    return stock.sizeOf(entry) + (long) ITEM_OVERHEAD_BYTES;
  }

  /** How many of these, from the first, make one parcel. */
  private int fitting(List<Mark> marks) {
    long bytes = weightOf(marks.get(0).entry);
    int count = 1;
    while (count < marks.size() && (bytes += weightOf(marks.get(count).entry)) <= MOST_BYTES) {
      count++;
    }
    return count;
  }

  private List<Mark> nextForKeeper(Session to, long now) {
    List<Mark> marks = new ArrayList<>();
    long bytes = 0;
    for (Shelf shelf : stock.shelves()) {
      for (int priority = Terms.PRIORITIES - 1; priority >= 0 && goesToKeeper(shelf); priority--) {
        for (Entry entry = shelf.firstFrom(priority, 0);
            entry != null;
            entry = shelf.firstFrom(priority, entry.id + 1)) {
          if (entry.isIdle() && stock.fitsStore(shelf, entry, to, now)) {
            bytes += weightOf(entry);
            if (bytes > parcelBytes && !marks.isEmpty()) {
              return marks;
            }
            marks.add(stock.markOf(shelf, entry));
          }
        }
      }
    }
    return marks;
  }

  private void send(Session to, List<Mark> marks, long now) {
    if (marks.isEmpty()) {
      return;
    }
    marks.forEach(stock.records()::storeMark);
    Doubt parcel =
        Doubt.begin(
            environment.journal(), RecordKind.PARCEL, to.store(), to.name(), 0, List.copyOf(marks));
    parcels.put(to.store(), parcel);
    transmit(parcel, to, now);
  }

  private void transmit(Doubt parcel, Session to, long now) {
    if (!parcel.marks().stream().allMatch(it -> stock.fitsStore(it.shelf, it.entry, to, now))) {
      return; // A heap has shrunk since it was packed. An answer would be for all of it.
    }
    List<Item> items = new ArrayList<>();
    for (Mark mark : parcel.marks()) {
      Content content = stock.read(mark.shelf, mark.entry, now);
      if (content != null) {
        Tally tally = new Tally(new Ref(mark.entry.id, mark.token), mark.deliveries, mark.failures);
        items.add(new Item(mark.shelf.name, tally, content));
      }
    }
    gossip.tell(to, now);
    items.stream().map(Item::queue).distinct().forEach(queue -> gossip.vouchFor(queue, to, now));
    to.sendWhenSynced(new Parcel(parcel.recordId(), items));
  }

  private void onCustody(Session from, Ruling custody, long now) {
    Doubt parcel = parcels.get(from.store());
    if (parcel == null || parcel.recordId() != custody.id()) {
      return;
    }
    resolve(parcel, custody.isYes(), now);
    parcelBytes = Math.min(MOST_BYTES, 2 * parcelBytes);
    if (running && !custody.isYes()) {
      unwilling.add(from);
    }
    environment.waits().lookSoon();
  }
}
