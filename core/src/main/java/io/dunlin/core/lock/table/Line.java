package io.dunlin.core.lock.table;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongSupplier;

/** Who holds one lock, and who waits for it. It exists only while there is either. */
final class Line {
  /** The sharers of a token hold as one group, under a name that no user's group can have. */
  private static final String TOKEN_GROUP = "\0";

  final String name;
  final int permits;

  /** By order, and not by entry, which a snapshot does not keep. */
  final Set<Place> holders = new TreeSet<>(Comparator.comparingLong(place -> place.order));

  final NavigableMap<Long, Place> waiters = new TreeMap<>();
  private final Gate gate;

  /** How many have joined the present turn of a token. */
  int joined;

  boolean broken;

  Line(String name, int permits) {
    this.name = name;
    this.permits = permits;
    this.gate = new Gate(permits);
  }

  boolean isEmpty() {
    return holders.isEmpty() && waiters.isEmpty();
  }

  boolean isFirst(Place place) {
    return waiters.firstKey() == place.order;
  }

  boolean admits(Place place) {
    return !broken && gate.admits(groupOf(place));
  }

  Permit next(Place place, LongSupplier tokens) {
    Permit permit = gate.next(groupOf(place), tokens);
    return place.sharesToken() ? new Permit(joined++, permit.token()) : permit;
  }

  void enter(Place place) {
    waiters.remove(place.order);
    holders.add(place);
    gate.enter(groupOf(place), permitOf(place));
  }

  void leave(Place place) {
    waiters.remove(place.order);
    if (holders.remove(place)) {
      gate.leave(permitOf(place));
      if (holders.isEmpty()) {
        joined = 0;
        broken = false;
      }
    }
  }

  Permit permitOf(Place holder) {
    return holder.permits.get(holder.indexOf(name));
  }

  boolean isTurnOfToken() {
    return joined > 0;
  }

  Turn.Notice notice() {
    return broken
        ? Turn.Notice.BROKEN
        : waiters.isEmpty() ? Turn.Notice.OPEN : Turn.Notice.RECALLED;
  }

  Turn turn() {
    List<Turn.Member> members = new ArrayList<>();
    holders.forEach(it -> members.add(new Turn.Member(permitOf(it).slot(), it.id.node())));
    return new Turn(permitOf(holders.iterator().next()).token(), notice(), joined, members);
  }

  private String groupOf(Place place) {
    return place.sharesToken()
        ? TOKEN_GROUP
        : place.request().locks().get(place.indexOf(name)).group();
  }
}
