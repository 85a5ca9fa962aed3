package io.dunlin.core.queue;

import io.dunlin.core.stream.Topics;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;

/**
 * One act of subscribing, under a random id. Unsubscribing ends the ids that it knows of, so a
 * subscription made in one partition survives an older one's end in another, with no clock.
 *
 * @param queue the queue that stands for it, which equal subscriptions share
 * @param maker the node that made it; one that is not durable lasts only as long
 * @param createdNanos on this node's clock, and never later than the truth
 */
record Listing(long id, SubscriptionSpec spec, String queue, NodeId maker, long createdNanos) {
  private static final int DURABLE = 1;
  private static final int SHARED = 2;
  private static final int NO_LOCAL = 4;

  Listing(long id, SubscriptionSpec spec, NodeId maker, long createdNanos) {
    this(id, spec, Names.queueOf(spec), maker, createdNanos);
  }

  static Listing read(WireReader in, long createdNanos) {
    long id = in.i64();
    NodeId maker = NodeId.read(in);
    int flags = in.u8();
    SubscriptionName name = new SubscriptionName(in.string(), in.string(), (flags & DURABLE) != 0);
    SubscriptionSpec spec =
        new SubscriptionSpec(
            name, in.string(), in.string(), (flags & SHARED) != 0, (flags & NO_LOCAL) != 0);
    try {
      check(spec);
    } catch (IllegalArgumentException e) {
      throw new MalformedException("bad subscription");
    }
    return new Listing(id, spec, maker, createdNanos);
  }

  static void check(SubscriptionSpec spec) {
    Topics.checkPattern(spec.pattern());
    Topics.checkNotReserved(spec.pattern());
    Content.selector(spec.selector());
    if (spec.name().name().isEmpty() || !(spec.shared() || spec.name().durable())) {
      throw new IllegalArgumentException(
          "a stored subscription needs a name, and must be durable or shared");
    }
  }

  boolean isDurable() {
    return spec.name().durable();
  }

  /** Writes all but the time, which each reader needs in another form. */
  void write(WireWriter out) {
    int flags =
        (isDurable() ? DURABLE : 0)
            | (spec.shared() ? SHARED : 0)
            | (spec.noLocal() ? NO_LOCAL : 0);
    out.i64(id).i64(maker.bits()).u8(flags).string(spec.name().clientId());
    out.string(spec.name().name()).string(spec.pattern()).string(spec.selector());
  }
}
