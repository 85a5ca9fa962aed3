package io.dunlin.core.lock.walk;

import io.dunlin.core.base.Fingerprint;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;

/**
 * What one member asks of one lock, and its place in the order that all members share.
 *
 * @param lock the fingerprint of its name
 * @param group the fingerprint of the group's name, or 0 for none
 * @param stamp a reading of the member's Lamport clock, or {@link #SURVEY}
 */
record Bid(long lock, int permits, long group, long stamp, int member) {
  /** The stamp of a walk that only collects clocks. It competes with nobody and wins nothing. */
  static final long SURVEY = 0;

  static Bid of(LockSpec spec, long stamp, int member) {
    long group = spec.group().isEmpty() ? 0 : Fingerprint.of(spec.group());
    return new Bid(Fingerprint.of(spec.name()), spec.permits(), group, stamp, member);
  }

  static Bid read(WireReader in) {
    return new Bid(
        in.i64(),
        in.varint(LockSpec.MAX_PERMITS),
        in.i64(),
        in.offset(),
        in.varint(Roster.MAX_MEMBERS - 1));
  }

  void write(WireWriter out) {
    out.i64(lock).varint(permits).i64(group).varint(stamp).varint(member);
  }

  boolean isSurvey() {
    return stamp == SURVEY;
  }

  /** Lower is older. No two members share a rank. */
  long rank() {
    return stamp * Roster.MAX_MEMBERS + member;
  }

  boolean sharesGroupWith(Bid other) {
    return group != 0 && group == other.group;
  }
}
