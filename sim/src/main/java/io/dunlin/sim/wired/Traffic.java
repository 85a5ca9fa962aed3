package io.dunlin.sim.wired;

/**
 * What some directions of a link have carried. A broadcast counts once in each direction.
 *
 * @param datagrams how many were offered, whatever became of them
 * @param bytes their UDP payloads
 * @param broadcasts how many of them were broadcast
 * @param lost how many fell to random loss or to a cut
 * @param delivered how many arrived, duplicates included
 */
public record Traffic(
    long datagrams, long bytes, long broadcasts, long queueDrops, long lost, long delivered) {

  static final Traffic NONE = new Traffic(0, 0, 0, 0, 0, 0);

  Traffic plus(Traffic other) {
    return new Traffic(
        datagrams + other.datagrams,
        bytes + other.bytes,
        broadcasts + other.broadcasts,
        queueDrops + other.queueDrops,
        lost + other.lost,
        delivered + other.delivered);
  }
}
