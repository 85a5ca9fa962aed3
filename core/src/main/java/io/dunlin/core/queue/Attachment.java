package io.dunlin.core.queue;

import io.dunlin.core.message.Selector;
import io.dunlin.core.post.Session;
import io.dunlin.core.queue.Entry.State;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One consumer, as an owner knows it. It looks at each entry once, in order, and again only if the
 * entry becomes ready behind it. So a selector costs one pass, however long the backlog.
 */
final class Attachment {
  /** With more than these ready behind it, it goes back to the first. */
  private static final int MOST_BEHIND = 8192;

  private static final Comparator<Entry> ORDER =
      Comparator.<Entry>comparingInt(entry -> -entry.priority).thenComparingLong(entry -> entry.id);

  final Session session;
  final long id;
  final Shelf shelf;
  final @Nullable Selector selector;
  final Set<Mark> leases = new LinkedHashSet<>();
  long messageLimit;
  long byteLimit;
  long messages;
  long bytes;
  int probes;
  boolean toldContended;

  private final long[] cursors = new long[Terms.PRIORITIES];
  private final TreeSet<Entry> behind = new TreeSet<>(ORDER);

  Attachment(Session session, long id, Shelf shelf, @Nullable Selector selector) {
    this.session = session;
    this.id = id;
    this.shelf = shelf;
    this.selector = selector;
  }

  boolean hasCredit() {
    return messages < messageLimit && bytes < byteLimit;
  }

  void onReady(Entry entry) {
    if (entry.id < cursors[entry.priority]) {
      behind.add(entry);
    }
    if (behind.size() > MOST_BEHIND) {
      behind.removeIf(old -> !old.is(State.READY));
      if (behind.size() > MOST_BEHIND / 2) {
        behind.forEach(old -> cursors[old.priority] = Math.min(cursors[old.priority], old.id));
        behind.clear();
      }
    }
  }

  /** The next entry to look at, in whatever state. */
  @Nullable Entry next() {
    for (int priority = Terms.PRIORITIES - 1; priority >= 0; priority--) {
      if (!behind.isEmpty() && behind.first().priority == priority) {
        return behind.pollFirst();
      }
      Entry entry = shelf.firstFrom(priority, cursors[priority]);
      if (entry != null) {
        cursors[priority] = entry.id + 1;
        return entry;
      }
    }
    return null;
  }
}
