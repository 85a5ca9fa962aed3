package io.dunlin.core.queue;

import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.base.Trouble.Kind;
import io.dunlin.core.message.Envelope;
import io.dunlin.core.stream.Delivery;
import io.dunlin.core.stream.Gap;
import io.dunlin.core.stream.Inbox;
import io.dunlin.core.stream.Subscription;
import io.dunlin.core.wire.MalformedException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Files this node's non-persistent topic messages under stored subscriptions. It reads them from
 * the live streams as any subscriber does, so publishing pays nothing where there are none.
 */
final class Taps {
  private static final int REMEMBERED_BODIES = 16_384;

  private record Name(int stream, long sequence) {}

  private final Environment environment;
  private final Stock stock;
  private final Targets targets;
  private final Map<Target, Tap> taps = new LinkedHashMap<>();

  /** The latest bodies, for the other subscriptions that read the same messages to share. */
  private final Map<Name, Body> bodies = new LinkedHashMap<>();

  private final Warner warner;

  Taps(Environment environment, Stock stock, Targets targets) {
    this.environment = environment;
    this.stock = stock;
    this.targets = targets;
    warner = new Warner(environment);
  }

  void open(Target target, long sinceNanos, long now) {
    taps.put(target, new Tap(target, sinceNanos, now));
  }

  void close(Target target, long now) {
    Tap tap = taps.remove(target);
    if (tap != null) {
      tap.filing.cancel();
      tap.subscription.close(now);
    }
  }

  private void file(Target target, Delivery delivery, long now) {
    if (delivery.length() > 0 && delivery.bytes()[delivery.offset()] == Envelope.FILE_OFFER) {
      environment.context().count(Counter.DROP_QUOTA);
      return; // A streamed file cannot be stored, which its sender logs.
    }
    Envelope envelope;
    try {
      envelope = Envelope.decode(delivery.bytes(), delivery.offset(), delivery.length());
    } catch (MalformedException e) {
      environment.context().count(Counter.DROP_MALFORMED);
      return;
    }
    if (envelope.persistent()) {
      return; // Its commit has filed it.
    }
    Terms terms =
        Sender.termsOf(
            envelope, delivery.stream().priority(), delivery.ttlMillis(), delivery.sentNanos());
    Content content =
        new Content(
            terms,
            delivery.stream().topic(),
            delivery.bytes(),
            delivery.offset(),
            delivery.length());
    if (!targets.selects(target, content, now)) {
      return;
    }
    if (hasRoom(target, content.length())) {
      targets.file(target, bodyOf(delivery, content, now), terms, now);
    } else {
      environment.context().count(Counter.DROP_QUOTA);
      environment.note(
          Kind.NO_ROOM,
          content.topic(),
          target.spec.name()
              + " is at its quota, or the disk is full; consume it, or unsubscribe it",
          now);
      warner.warn(
          target.spec.name()
              + " misses a non-persistent message, since its quota or the disk is full; consume"
              + " it, or unsubscribe it",
          now);
    }
  }

  private boolean hasRoom(Target target, int bytes) {
    return stock.count() < environment.settings().maxMessages()
        && stock.ownBytesOf(target.queue) + bytes <= environment.settings().quotaBytes()
        && environment.identity().reserve(bytes + 2L * Records.OVERHEAD_BYTES);
  }

  private Body bodyOf(Delivery delivery, Content content, long now) {
    Name name = new Name(delivery.stream().number(), delivery.sequence());
    Body body = bodies.get(name);
    if (body == null || body.users == 0) {
      body = stock.addBody(content, false, now);
      if (taps.size() > 1) {
        bodies.put(name, body);
      }
      if (bodies.size() > REMEMBERED_BODIES) {
        bodies.remove(bodies.keySet().iterator().next());
      }
    }
    return body;
  }

  private final class Tap implements Inbox {
    final Target target;
    final List<Delivery> arrived = new ArrayList<>(0);
    final Timer filing = environment.context().timer(this::fileArrived);
    final Subscription subscription;
    long missed;

    Tap(Target target, long sinceNanos, long now) {
      this.target = target;
      subscription = environment.streams().tap(target.spec.pattern(), sinceNanos, this, now);
    }

    @Override
    public void onMessage(Delivery delivery) {
      arrived.add(delivery);
      filing.setSoon();
    }

    @Override
    public void onGap(Gap gap) {
      missed += gap.count();
      filing.setSoon();
    }

    private void fileArrived(long now) {
      if (missed > 0) {
        warner.warn(
            "%s was heard of %s messages late; any of those that were not persistent are lost to it"
                .formatted(target.spec.name(), missed),
            now);
        missed = 0;
      }
      stock.change(() -> arrived.forEach(delivery -> file(target, delivery, now)));
      subscription.acknowledge(arrived.size(), now);
      arrived.clear();
    }
  }
}
