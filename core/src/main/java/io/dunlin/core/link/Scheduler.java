package io.dunlin.core.link;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Decides what leaves next: repairs, then a datagram for each busy link in turn. */
final class Scheduler {
  /** Links under one cap compete for each datagram, so priorities must hold between them too. */
  private static final Comparator<Link> MOST_DESERVING =
      Comparator.<Link>comparingInt(link -> -link.outbox().urgency())
          .thenComparingLong(link -> link.outbox().servedAt());

  private final Allowances allowances;
  private final Set<Channel> toRepair = new LinkedHashSet<>();
  private final List<Channel> toFlush = new ArrayList<>();
  private final Set<Link> busy = new LinkedHashSet<>();
  private final Set<Link> toAcknowledge = new LinkedHashSet<>();
  private final List<Link> turns = new ArrayList<>();

  Scheduler(Allowances allowances) {
    this.allowances = allowances;
  }

  void repairLater(Channel channel) {
    toRepair.add(channel);
  }

  void flushLater(Channel channel) {
    toFlush.add(channel);
  }

  void serveLater(Link link) {
    busy.add(link);
  }

  void acknowledgeLater(Link link) {
    toAcknowledge.add(link);
  }

  void transmit(long now) {
    if (!toRepair.isEmpty()) {
      toRepair.removeIf(channel -> channel.sendRepairs(now));
    }
    if (!busy.isEmpty()) {
      turns.addAll(busy);
      while (!turns.isEmpty()) {
        if (allowances.isInUse()) {
          turns.sort(MOST_DESERVING);
        }
        turns.removeIf(link -> !link.outbox().sendSome(now));
      }
      busy.removeIf(link -> !link.outbox().hasWork());
      if (busy.size() > 1) {
        // Links that share a full broadcast channel must each get to go first.
        Link first = busy.iterator().next();
        busy.remove(first);
        busy.add(first);
      }
    }
    if (!toFlush.isEmpty()) {
      toFlush.forEach(channel -> channel.flush(now));
      toFlush.clear();
    }
    if (!toAcknowledge.isEmpty()) {
      toAcknowledge.forEach(link -> link.intake().sendUrgentAcks(now));
      toAcknowledge.clear();
    }
  }
}
