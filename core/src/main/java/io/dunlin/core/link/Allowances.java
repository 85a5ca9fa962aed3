package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps to the rate caps. Every datagram is charged. Sources and repair rows wait until nothing is
 * owed; acknowledgements, hellos and the like cannot wait, so they borrow from the data after them.
 */
final class Allowances {
  /** Drivers wake late, so this much unused time is kept as credit. */
  private static final long CREDIT = 10 * MILLI;

  private static final long MOST_DEBT = SECOND;

  /** An urgent message may have to wait for one datagram. */
  private static final long LONGEST_DATAGRAM = 50 * MILLI;

  private final Transmitter transmitter;
  private final Map<Object, Long> paidUntil = new LinkedHashMap<>();

  Allowances(Transmitter transmitter) {
    this.transmitter = transmitter;
  }

  boolean isInUse() {
    return !paidUntil.isEmpty();
  }

  /** The cap toward an endpoint, or 0 if it has none. */
  long bitsPerSecond(Endpoint to) {
    RateCap cap = transmitter.capToward(to);
    return cap == null ? 0 : cap.bitsPerSecond();
  }

  /** The largest datagram that the endpoint takes, and that does not hold its cap for long. */
  int maxDatagramBytes(Endpoint to) {
    RateCap cap = transmitter.capToward(to);
    double brief = cap == null ? Integer.MAX_VALUE : LONGEST_DATAGRAM / cap.nanosPerByte();
    return (int) Math.max(Endpoint.MIN_DATAGRAM_BYTES, Math.min(to.maxDatagramBytes(), brief));
  }

  long nextDataAt(Endpoint to) {
    RateCap cap = transmitter.capToward(to);
    return cap == null ? LONG_AGO : paidUntil.getOrDefault(cap.scope(), LONG_AGO);
  }

  /** Charges a datagram, or says that it must be dropped. */
  boolean take(Endpoint to, int bytes, long now) {
    RateCap cap = transmitter.capToward(to);
    if (cap == null) {
      return true;
    }
    long from = Math.max(paidUntil.getOrDefault(cap.scope(), LONG_AGO), now - CREDIT);
    if (from > now + MOST_DEBT) {
      return false;
    }
    if (paidUntil.size() > 2 * Neighbours.MAX_LINKS) {
      paidUntil.values().removeIf(until -> until < now);
    }
    paidUntil.put(cap.scope(), from + (long) ((bytes + cap.headerBytes()) * cap.nanosPerByte()));
    return true;
  }
}
