package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Which recipients of a broadcast get a layer of rows to themselves, by unicast, so that the others
 * need not receive and acknowledge rows that they have no use for.
 *
 * <p>The base layer is sized for the 75th percentile of the audience's losses, and for any that are
 * near it. The rest are set apart, worst first, as far as the medium makes that the cheaper way.
 */
final class Layering {
  /** Each costs the sender a datagram for each row. */
  private static final int MOST_APART = 8;

  /** A loss under twice the percentile, plus this, may differ from it only by chance. */
  private static final double LEAST_EXCESS = 0.02;

  private static final long REVIEW_GAP = 100 * MILLI;

  /** Those who are apart, and what may be spent on each before it asks. */
  private final Map<Recipient, Parity> apart = new LinkedHashMap<>();

  private final Cadence cadence;
  private long reviewedAt = LONG_AGO;

  Layering(Cadence cadence) {
    this.cadence = cadence;
  }

  Map<Recipient, Parity> apart() {
    return apart;
  }

  /** Chooses afresh, for each new block and now and then within one. */
  void review(SentBlock block, Medium medium, boolean generous, long now) {
    if (block.count() > 1 && now - reviewedAt < REVIEW_GAP) {
      return;
    }
    reviewedAt = now;
    List<Recipient> ranked = new ArrayList<>(block.audience());
    ranked.sort(Comparator.comparingDouble(Recipient::loss).reversed());
    int quarter = Math.min(Math.max(1, ranked.size() / 4), ranked.size() - 1);
    int most = Math.min(MOST_APART, medium.unicastsForABroadcast(ranked.size(), generous, now));
    int count = Math.min(quarter, most);
    double near = 2 * ranked.get(count).loss() + LEAST_EXCESS;
    List<Recipient> chosen = ranked.subList(0, count);
    chosen.removeIf(recipient -> recipient.loss() <= near || recipient.missesEveryBroadcast());

    apart.keySet().forEach(recipient -> recipient.setApart(chosen.contains(recipient)));
    apart.keySet().retainAll(chosen);
    for (Recipient recipient : chosen) {
      recipient.setApart(true);
      apart.computeIfAbsent(recipient, unused -> new Parity(cadence));
    }
  }

  void remove(Recipient recipient) {
    recipient.setApart(false);
    apart.remove(recipient);
  }
}
