package io.dunlin.sim.workload;

/**
 * What became of the messages that subscribers were owed. Each message counts once per subscriber.
 *
 * @param delivered owed, and handed to the inbox
 * @param missed owed, and reported in a gap
 * @param pending owed to a subscription that is still open, and neither of those yet
 * @param early delivered although published before the subscription; in no other figure
 */
public record DeliveryReport(
    long delivered, long missed, long pending, long early, Latency latency) {
  public long owed() {
    return delivered + missed + pending;
  }

  /**
   * The share of owed messages that were delivered; NaN, which passes no test, if none was owed.
   */
  public double ratio() {
    return (double) delivered / owed();
  }
}
