package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.store.Boot;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;

/**
 * When and how a message is to be delivered.
 *
 * @param ageKnown false once a machine that held it has rebooted: it may then be any amount older
 * @param sentNanos on this node's clock, and never earlier than the truth
 */
record Terms(
    boolean persistent,
    int priority,
    boolean ageKnown,
    long sentNanos,
    long ttlMillis,
    long delayMillis) {

  static final int PRIORITIES = 10;

  /** About 30 years, which keeps sums of times from overflowing. */
  static final long LONGEST_MILLIS = 1_000_000_000_000L;

  private static final int PERSISTENT = 0x10;
  private static final int AGE_KNOWN = 0x20;

  Terms {
    ttlMillis = Math.min(ttlMillis, LONGEST_MILLIS);
    delayMillis = Math.min(delayMillis, LONGEST_MILLIS);
  }

  static Terms read(WireReader in, long writtenNanos) {
    int flags = in.u8();
    return of(flags, writtenNanos - readAge(in), in);
  }

  static Terms load(WireReader in, Boot boot) {
    int flags = in.u8();
    boolean sameBoot = in.i64() == boot.id();
    long uptimeNanos = in.i64();
    return sameBoot
        ? of(flags, uptimeNanos - boot.uptimeNanos(), in)
        : of(flags & ~AGE_KNOWN, -boot.uptimeNanos(), in);
  }

  static long readAge(WireReader in) {
    return Math.min(in.varint(), LONGEST_MILLIS * 1000) * MICRO;
  }

  void write(WireWriter out, long now) {
    out.u8(flags()).varint(Math.max(0, now - sentNanos) / MICRO);
    out.varint(ttlMillis).varint(delayMillis);
  }

  void store(WireWriter out, Boot boot) {
    out.u8(flags()).i64(boot.id()).i64(boot.uptimeNanos() + sentNanos);
    out.varint(ttlMillis).varint(delayMillis);
  }

  boolean isExpired(long now) {
    return ttlMillis != 0 && now - sentNanos >= ttlMillis * MILLI;
  }

  /** Whether nobody can tell if it has expired. */
  boolean isInQuestion() {
    return ttlMillis != 0 && !ageKnown;
  }

  /** The second of this node's clock by which it has expired. */
  int expirySecond() {
    return ttlMillis == 0
        ? Entry.NEVER
        : (int) Math.max(0, Math.min(Entry.NEVER, (sentNanos + ttlMillis * MILLI) / SECOND + 1));
  }

  long dueNanos() {
    return sentNanos + delayMillis * MILLI;
  }

  /** As a dead letter: due at once, and for ever. */
  Terms untimed() {
    return new Terms(persistent, priority, ageKnown, sentNanos, 0, 0);
  }

  private int flags() {
    return priority | (persistent ? PERSISTENT : 0) | (ageKnown ? AGE_KNOWN : 0);
  }

  private static Terms of(int flags, long sentNanos, WireReader in) {
    if ((flags & 0xf) >= PRIORITIES) {
      throw new MalformedException("priority out of range");
    }
    return new Terms(
        (flags & PERSISTENT) != 0,
        flags & 0xf,
        (flags & AGE_KNOWN) != 0,
        sentNanos,
        in.varint(),
        in.varint());
  }
}
