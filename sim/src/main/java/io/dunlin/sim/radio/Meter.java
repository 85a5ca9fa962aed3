package io.dunlin.sim.radio;

/** One station's running {@link Airtime}. */
final class Meter {
  long broadcastNanos;
  long unicastNanos;
  long broadcastFrames;
  long unicastFrames;
  long ackFrames;
  long retries;
  long collisions;
  long giveUps;
  long queueDrops;

  Airtime read() {
    return new Airtime(
        broadcastNanos,
        unicastNanos,
        broadcastFrames,
        unicastFrames,
        ackFrames,
        retries,
        collisions,
        giveUps,
        queueDrops);
  }
}
