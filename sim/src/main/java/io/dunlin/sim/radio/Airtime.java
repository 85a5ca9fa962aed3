package io.dunlin.sim.radio;

/**
 * What some stations have put on the air. Times are summed over transmitters, so that frames that
 * overlap, near or far, each count in full.
 *
 * @param unicastNanos every attempt at a unicast frame, and every acknowledgement
 * @param unicastFrames attempts, retries included
 * @param collisions frames that another signal spoiled at a station in range that they were meant
 *     for; a broadcast counts at each such station
 * @param giveUps unicast frames that were never acknowledged
 */
public record Airtime(
    long broadcastNanos,
    long unicastNanos,
    long broadcastFrames,
    long unicastFrames,
    long ackFrames,
    long retries,
    long collisions,
    long giveUps,
    long queueDrops) {

  public static final Airtime NONE = new Airtime(0, 0, 0, 0, 0, 0, 0, 0, 0);

  public long totalNanos() {
    return broadcastNanos + unicastNanos;
  }

  public long frames() {
    return broadcastFrames + unicastFrames + ackFrames;
  }

  public Airtime plus(Airtime other) {
    return add(other, 1);
  }

  /** What has been added since an earlier snapshot. */
  public Airtime since(Airtime earlier) {
    return add(earlier, -1);
  }

  private Airtime add(Airtime other, int sign) {
    return new Airtime(
        broadcastNanos + sign * other.broadcastNanos,
        unicastNanos + sign * other.unicastNanos,
        broadcastFrames + sign * other.broadcastFrames,
        unicastFrames + sign * other.unicastFrames,
        ackFrames + sign * other.ackFrames,
        retries + sign * other.retries,
        collisions + sign * other.collisions,
        giveUps + sign * other.giveUps,
        queueDrops + sign * other.queueDrops);
  }
}
