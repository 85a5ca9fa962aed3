package io.dunlin.core.lock.walk;

import java.util.Arrays;
import java.util.BitSet;

/** The other members' answers to one bid. */
final class Tally {
  private final Roster roster;
  private final int permits;
  private final BitSet permitted = new BitSet();
  private final BitSet refused = new BitSet();
  private final BitSet required = new BitSet();
  private final long[] heardAt;

  Tally(Roster roster, int permits) {
    this.roster = roster;
    this.permits = permits;
    this.heardAt = new long[roster.size()];
  }

  void start(long now) {
    Arrays.fill(heardAt, now);
  }

  /** Returns whether the walker brought a new permission. */
  boolean add(Walker walker, long now) {
    int before = permitted.cardinality();
    permitted.or(walker.permitted);
    required.or(walker.required);
    refused.or(walker.refused);
    refused.andNot(permitted);
    walker.refused.stream().forEach(member -> heardAt[member] = now);
    return permitted.cardinality() > before;
  }

  void copyTo(Walker walker) {
    walker.permitted.or(permitted);
  }

  boolean isEnough() {
    return !isBlockedBy(missing());
  }

  /** Whether the bid cannot win without some of these members. */
  boolean isBlockedBy(BitSet members) {
    return members.cardinality() >= permits || members.intersects(required);
  }

  int refusals() {
    return refused.cardinality();
  }

  boolean hasHeardAll() {
    return missing().equals(refused);
  }

  BitSet silentSince(long time) {
    BitSet silent = new BitSet();
    missing().stream().filter(member -> heardAt[member] <= time).forEach(silent::set);
    return silent;
  }

  private BitSet missing() {
    BitSet missing = roster.others();
    missing.andNot(permitted);
    return missing;
  }
}
