package io.dunlin.core.lock.walk;

import io.dunlin.core.base.Fingerprint;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The nodes that take part. A member's number is its place in the sorted list.
 *
 * @param fingerprint 0 if there is no roster
 * @param self this node's number, or -1 if it only relays
 */
record Roster(List<String> names, long fingerprint, int self) {
  /** With more, a walker could not remember them all and still fit the smallest datagram. */
  static final int MAX_MEMBERS = 128;

  static Roster of(List<String> sortedNames, String ownName) {
    long fingerprint = sortedNames.isEmpty() ? 0 : Fingerprint.of(String.join("\0", sortedNames));
    return new Roster(sortedNames, fingerprint, sortedNames.indexOf(ownName));
  }

  int size() {
    return names.size();
  }

  boolean includesSelf() {
    return self >= 0 && size() <= MAX_MEMBERS;
  }

  BitSet others() {
    BitSet others = new BitSet();
    others.set(0, size());
    others.clear(self);
    return others;
  }

  String namesOf(BitSet members) {
    return members.stream().mapToObj(names::get).collect(Collectors.joining(", "));
  }
}
