package io.dunlin.core.post;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.stream.Delivery;
import io.dunlin.core.stream.Gap;
import io.dunlin.core.stream.Inbox;
import io.dunlin.core.stream.StreamInfo;
import io.dunlin.core.stream.Streams;
import io.dunlin.core.stream.Subscription;
import io.dunlin.core.stream.Topics;
import io.dunlin.core.wire.NodeId;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;

/** This node's subscription to its own address. It hands letters on outside the stream's call. */
final class Mailbox implements Inbox {
  private final ObjLongConsumer<Delivery> onLetter;
  private final ObjLongConsumer<StreamInfo> onLoss;
  private final Queue<LongConsumer> arrived = new ArrayDeque<>();
  private final Timer sorting;
  private final Subscription subscription;
  private int letters;

  Mailbox(
      Context context,
      Streams streams,
      NodeId self,
      ObjLongConsumer<Delivery> onLetter,
      ObjLongConsumer<StreamInfo> onLoss,
      long now) {
    this.onLetter = onLetter;
    this.onLoss = onLoss;
    sorting = context.timer(this::sort);
    subscription = streams.subscribe(addressOf(self), this, now);
  }

  static String addressOf(NodeId node) {
    return Topics.RESERVED.concat(node.toString());
  }

  @Override
  public void onMessage(Delivery delivery) {
    letters++;
    later(now -> onLetter.accept(delivery, now));
  }

  @Override
  public void onGap(Gap gap) {
    later(now -> onLoss.accept(gap.stream(), now));
  }

  boolean isEmpty() {
    return arrived.isEmpty();
  }

  void later(LongConsumer action) {
    arrived.add(action);
    sorting.setSoon();
  }

  private void sort(long now) {
    while (!arrived.isEmpty()) {
      arrived.remove().accept(now);
    }
    subscription.acknowledge(letters, now);
    letters = 0;
  }
}
