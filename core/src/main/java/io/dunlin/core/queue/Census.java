package io.dunlin.core.queue;

import io.dunlin.core.queue.Entry.State;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Describes what this node stores. */
final class Census {
  private final Parts parts;

  Census(Parts parts) {
    this.parts = parts;
  }

  /** Every queue that has a shelf, and every subscription that is served, even if it is empty. */
  List<Backlog> backlogs() {
    Map<Shelf, long[]> held = new LinkedHashMap<>();
    for (Mark mark : parts.stock.marks()) {
      long[] counts = held.computeIfAbsent(mark.shelf, unused -> new long[2]);
      counts[0] += mark.entry.is(State.LEASED) ? 1 : 0;
      counts[1] += mark.entry.is(State.PINNED) ? 1 : 0;
    }
    Map<Shelf, Long> delayed = parts.timekeeper.countDelayed();
    List<Shelf> shelves = new ArrayList<>(parts.stock.shelves());
    shelves.removeIf(it -> Names.isSubscription(it.name) && parts.targets.find(it.name) == null);
    for (Target target : parts.targets.all()) {
      if (parts.stock.find(target.queue) == null) {
        shelves.add(new Shelf(target.queue, 0));
      }
    }
    return shelves.stream()
        .map(it -> describe(it, held.getOrDefault(it, new long[2]), delayed.getOrDefault(it, 0L)))
        .toList();
  }

  List<ConsumerStatus> consumers() {
    return parts.takers.all().stream()
        .map(taker -> taker.status(parts.targets.find(taker.queue)))
        .toList();
  }

  List<InDoubt> inDoubt() {
    return Stream.concat(parts.participant.doubts().stream(), parts.handover.doubts().stream())
        .map(Doubt::describe)
        .toList();
  }

  boolean hasObligations() {
    return parts.stock.count() > 0
        || !inDoubt().isEmpty()
        || parts.verdicts.hasPartners()
        || !parts.listings.unheard().isEmpty()
        || parts.tracks.all().stream().anyMatch(track -> track.owed);
  }

  private Backlog describe(Shelf shelf, long[] leasedAndPinned, long delayed) {
    Target target = parts.targets.find(shelf.name);
    return new Backlog(
        target == null ? shelf.name : target.spec.name().toString(),
        target == null ? "" : target.spec.pattern(),
        shelf.count,
        shelf.bytes,
        shelf.copies,
        leasedAndPinned[0],
        delayed,
        leasedAndPinned[1],
        shelf.attachments.size() + (parts.readers.isReadElsewhere(shelf.name) ? 1 : 0),
        shelf.finished,
        shelf.handedOver,
        List.copyOf(shelf.keepers));
  }
}
