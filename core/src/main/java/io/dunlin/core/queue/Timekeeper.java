package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.base.Trouble.Kind;
import io.dunlin.core.queue.Entry.State;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Holds back messages that are delayed, and clears away those that have expired. */
final class Timekeeper implements Stock.Listener {
  /** Stands for the expiry of an entry that may have to be set aside. */
  private static final int IN_QUESTION = -1;

  /** A pause for each entry looked at, which keeps sweeps of a long backlog to a small share. */
  private static final long REST_PER_ENTRY = 10 * MICRO;

  private record Delayed(long dueNanos, Shelf shelf, Entry entry) {}

  private final Environment environment;
  private final Stock stock;
  private final Targets targets;
  private final DeadLetters deadLetters;
  private final PriorityQueue<Delayed> delayed =
      new PriorityQueue<>(
          Comparator.comparingLong(Delayed::dueNanos).thenComparingLong(it -> it.entry().id));
  private final Timer releasing;
  private final Timer sweeping;
  private long restUntil;

  Timekeeper(Environment environment, Stock stock, Targets targets, DeadLetters deadLetters) {
    this.targets = targets;
    this.environment = environment;
    this.stock = stock;
    this.deadLetters = deadLetters;
    releasing = environment.context().timer(this::release);
    sweeping = environment.context().timer(this::sweep);
    stock.listen(this);
  }

  @Override
  public void onAdded(Shelf shelf, Entry entry, Terms terms, long now) {
    holdBackIfEarly(shelf, entry, terms, now);
    // Another holder may know the age, so in an unshared subscription only the reader judges.
    if (mustSetAside(terms) && !Names.isExclusive(shelf.name)) {
      entry.expirySecond = IN_QUESTION;
    }
    watch(shelf, entry.expirySecond);
  }

  @Override
  public void onReady(Shelf shelf, Entry entry, long now) {
    watch(shelf, entry.expirySecond);
  }

  /** An idle entry's message, or null if it must not be delivered, and has been dealt with. */
  @Nullable Content readDeliverable(Shelf shelf, Entry entry, long now) {
    Content content = stock.read(shelf, entry, now);
    if (content == null) {
      return null;
    }
    if (content.terms().isExpired(now)) {
      expire(shelf, entry, now);
      return null;
    }
    if (mustSetAside(content.terms())) {
      deadLetters.move(shelf, entry, "has a time to live, and its age was lost in a reboot", now);
      return null;
    }
    // A parcel that comes back does not say which of its messages were still waiting.
    boolean wasDue = entry.mark != null && entry.mark.deliveries > 0;
    return !wasDue && holdBackIfEarly(shelf, entry, content.terms(), now) ? null : content;
  }

  private boolean holdBackIfEarly(Shelf shelf, Entry entry, Terms terms, long now) {
    boolean early = terms.delayMillis() != 0 && terms.dueNanos() > now;
    if (early) {
      entry.setState(State.DELAYED);
      if (delayed.size() > 2 * stock.count()) {
        delayed.removeIf(it -> it.entry().is(State.GONE));
      }
      delayed.add(new Delayed(terms.dueNanos(), shelf, entry));
      releasing.setBy(terms.dueNanos());
    }
    return early;
  }

  Map<Shelf, Long> countDelayed() {
    Map<Shelf, Long> counts = new LinkedHashMap<>();
    delayed.stream()
        .filter(it -> it.entry().is(State.DELAYED))
        .forEach(it -> counts.merge(it.shelf(), 1L, Long::sum));
    return counts;
  }

  private boolean mustSetAside(Terms terms) {
    return terms.isInQuestion() && !environment.settings().trustAgeAfterReboot();
  }

  private void expire(Shelf shelf, Entry entry, long now) {
    environment.context().count(Counter.MESSAGES_EXPIRED);
    environment.note(Kind.EXPIRED, targets.destinationOf(shelf.name), "", now);
    stock.finish(shelf, entry, now);
  }

  private void watch(Shelf shelf, int second) {
    if (second != Entry.NEVER) {
      shelf.nextExpirySecond = Math.min(shelf.nextExpirySecond, second);
      sweeping.setBy(Math.max(restUntil, second * SECOND));
    }
  }

  private void release(long now) {
    while (!delayed.isEmpty() && delayed.element().dueNanos() <= now) {
      Delayed due = delayed.remove();
      if (due.entry().is(State.DELAYED)) {
        stock.restore(due.shelf(), due.entry(), now);
      }
    }
    if (!delayed.isEmpty()) {
      releasing.set(delayed.element().dueNanos());
    }
  }

  private void sweep(long now) {
    restUntil = now + SECOND;
    for (Shelf shelf : List.copyOf(stock.shelves())) {
      if (shelf.nextExpirySecond <= now / SECOND) {
        restUntil += shelf.count * REST_PER_ENTRY;
        shelf.nextExpirySecond = Entry.NEVER;
        stock.change(() -> shelf.entries().forEach(entry -> look(shelf, entry, now)));
      }
      watch(shelf, shelf.nextExpirySecond);
    }
  }

  private void look(Shelf shelf, Entry entry, long now) {
    if (entry.isIdle() && entry.expirySecond == IN_QUESTION) {
      readDeliverable(shelf, entry, now);
    } else if (entry.isIdle() && entry.expirySecond <= now / SECOND) {
      if (entry instanceof Member member && member.track != null && member.track.isRagged()) {
        entry.expirySecond = Entry.NEVER; // Its reader will find it expired, in order.
      } else {
        expire(shelf, entry, now);
      }
    }
    if (entry.isIdle()) {
      shelf.nextExpirySecond = Math.min(shelf.nextExpirySecond, entry.expirySecond);
    }
  }
}
