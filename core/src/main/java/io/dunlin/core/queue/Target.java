package io.dunlin.core.queue;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.Header;
import io.dunlin.core.message.Selector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stored subscription, as a publisher serves it: one queue, however many listings are equal. */
final class Target {
  final String queue;
  final SubscriptionSpec spec;

  /** In an unshared subscription, new messages go to a track of the first. */
  final List<Listing> listings = new ArrayList<>(1);

  /** The messages with this id or a higher one have been offered to it. */
  long firstOffered = Long.MAX_VALUE;

  private final @Nullable Selector selector;
  private final long client;

  Target(Listing listing) {
    queue = listing.queue();
    spec = listing.spec();
    selector = Content.selector(spec.selector());
    client = Header.clientTag(spec.name().clientId());
  }

  /** Whether it takes a message on a topic that its pattern matches. */
  boolean selects(Content content) {
    Envelope envelope = spec.noLocal() ? content.envelope() : null;
    boolean own =
        envelope != null && envelope.header(Header.CLIENT) instanceof Long tag && tag == client;
    return !own && content.isSelectedBy(selector);
  }
}
