package io.dunlin.core.queue;

import io.dunlin.core.post.Session;
import org.jspecify.annotations.Nullable;

/** What is known of an entry that has been leased or pinned. The three numbers are stored. */
final class Mark {
  final Shelf shelf;
  final Entry entry;
  long recordId;

  /** Names its latest lease, the only one whose acknowledgement counts. */
  long token;

  /** How often it may have reached an application. */
  int deliveries;

  int failures;

  /** Who has that lease, while the session lasts. */
  @Nullable Session holder;

  /** The consumer that it was sent to, until that is known to have received it. */
  @Nullable Attachment via;

  Mark(Shelf shelf, Entry entry) {
    this.shelf = shelf;
    this.entry = entry;
  }

  void forgetConsumer() {
    if (via != null) {
      via.leases.remove(this);
      via = null;
    }
  }
}
