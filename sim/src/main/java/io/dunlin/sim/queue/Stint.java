package io.dunlin.sim.queue;

import static io.dunlin.core.base.Nanos.NEVER;

/** The life of one receiver, in simulated time. */
final class Stint {
  final String consumer;
  final String node;
  final Channel channel;
  final Filter filter;

  /** When its opening was confirmed. */
  long openedNanos = NEVER;

  long closedNanos = NEVER;

  Stint(String consumer, String node, Channel channel, Filter filter) {
    this.consumer = consumer;
    this.node = node;
    this.channel = channel;
    this.filter = filter;
  }

  @Override
  public String toString() {
    return consumer + " of " + channel + " on " + node;
  }
}
