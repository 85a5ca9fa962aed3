package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.LONG_AGO;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What this node stores of one queue or subscription, by priority and then in order of arrival. */
final class Shelf {
  final String name;
  final long openedAt;

  /** The consumers, with the one whose turn it is first. */
  final ArrayDeque<Attachment> attachments = new ArrayDeque<>(2);

  final Set<String> keepers = new LinkedHashSet<>(0);

  long count;
  long bytes;
  long copies;
  long copyBytes;
  long finished;
  long handedOver;
  long changedAt;
  long finishedAt = LONG_AGO;

  /** No entry expires before this second. */
  int nextExpirySecond = Entry.NEVER;

  private final List<@Nullable Lane<Entry>> lanes =
      new ArrayList<>(Collections.nCopies(Terms.PRIORITIES, null));

  Shelf(String name, long now) {
    this.name = name;
    openedAt = now;
    changedAt = now;
  }

  Lane<Entry> lane(int priority) {
    Lane<Entry> lane = lanes.get(priority);
    if (lane == null) {
      lane = new Lane<>(entry -> entry.id);
      lanes.set(priority, lane);
    }
    return lane;
  }

  @Nullable Entry firstFrom(int priority, long id) {
    Lane<Entry> lane = lanes.get(priority);
    return lane == null ? null : lane.firstFrom(id);
  }

  Stream<Lane<Entry>> lanes() {
    return lanes.stream().filter(Objects::nonNull);
  }

  /** A snapshot, so that the caller may remove them. */
  List<Entry> entries() {
    return lanes().flatMap(Lane::stream).toList();
  }

  void countFinished(long now) {
    finished++;
    finishedAt = now;
  }

  long ownCount() {
    return count - copies;
  }
}
