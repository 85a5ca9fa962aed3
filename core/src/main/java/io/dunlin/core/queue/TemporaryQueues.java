package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.post.LetterType;
import io.dunlin.core.post.Party;
import io.dunlin.core.post.Session;
import io.dunlin.core.queue.LeaseLetters.Flag;
import io.dunlin.core.stream.Adverts;
import io.dunlin.core.wire.NodeId;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Queues that end with their creator. The name says which node that is, so a sender calls it
 * directly, and drops what it holds once the creator says so, leaves, or stays out of reach.
 */
final class TemporaryQueues implements Party, Stock.Listener, Interests.Listener, Adverts.Listener {
  private static final int MAX_QUEUES = 100_000;
  private static final int REMEMBERED_ENDS = 4096;
  private static final long GAP = 2 * SECOND;

  /** Another node's queues that have a shelf here. */
  private static final class Creator {
    final Set<Shelf> shelves = new LinkedHashSet<>();
    long reachedAt;
  }

  private final Environment environment;
  private final Stock stock;
  private final Interests interests;
  private final NodeId self;
  private final Set<String> own = new LinkedHashSet<>();
  private final Set<String> ended = new LinkedHashSet<>();
  private final Map<NodeId, Creator> creators = new LinkedHashMap<>();
  private final Timer upkeep;
  private long made;

  TemporaryQueues(Environment environment, Stock stock, Interests interests) {
    this.environment = environment;
    this.stock = stock;
    this.interests = interests;
    self = environment.links().self();
    upkeep = environment.context().timer(this::keepUp);
    stock.listen(this);
    interests.listen(this);
    environment.post().join(this);
    environment.adverts().listen(this);
    environment.letters().on(LetterType.GONE, Flag.reader(LetterType.GONE), this::onGone);
  }

  String create() {
    if (own.size() >= MAX_QUEUES) {
      throw new IllegalStateException(
          "this node already has " + MAX_QUEUES + " temporary queues; delete those that are done");
    }
    String queue = Names.temporary(self, ++made);
    own.add(queue);
    return queue;
  }

  void delete(String queue, long now) {
    if (own.remove(queue)) {
      interests.ownersOf(queue).forEach(owner -> onHave(owner, queue, true, now));
    }
  }

  void deleteAll(long now) {
    List.copyOf(own).forEach(queue -> delete(queue, now));
  }

  boolean isOwn(String queue) {
    return own.contains(queue);
  }

  boolean isGone(String queue) {
    return Names.isTemporary(queue)
        && !own.contains(queue)
        && (ended.contains(queue) || self.equals(Names.creatorOf(queue)));
  }

  @Override
  public void onHave(Session owner, String queue, boolean have, long now) {
    if (have && isGone(queue)) {
      owner.send(new Flag(LetterType.GONE, queue, true), now);
    }
  }

  @Override
  public void onShelfOpened(Shelf shelf, long now) {
    NodeId node = Names.isTemporary(shelf.name) ? Names.creatorOf(shelf.name) : null;
    if (node != null && !node.equals(self)) {
      Creator creator = creators.computeIfAbsent(node, unused -> new Creator());
      creator.reachedAt = creator.shelves.isEmpty() ? now : creator.reachedAt;
      creator.shelves.add(shelf);
      environment.post().open(node, now);
      upkeep.setBy(now + GAP);
    }
  }

  @Override
  public void onShelfClosed(Shelf shelf, long now) {
    NodeId node = Names.isTemporary(shelf.name) ? Names.creatorOf(shelf.name) : null;
    if (node != null) {
      creators.computeIfPresent(
          node, (unused, it) -> it.shelves.remove(shelf) && it.shelves.isEmpty() ? null : it);
    }
  }

  @Override
  public boolean wants(NodeId node) {
    return creators.containsKey(node);
  }

  @Override
  public void onAdvert(NodeId node, long now) {}

  @Override
  public void onLeft(NodeId node, long now) {
    Creator creator = creators.get(node);
    if (creator != null) {
      List.copyOf(creator.shelves).forEach(shelf -> end(shelf.name, now));
    }
  }

  private void onGone(Session from, Flag gone, long now) {
    if (Names.isTemporary(gone.queue())) {
      end(gone.queue(), now);
    }
  }

  private void end(String queue, long now) {
    ended.add(queue);
    if (ended.size() > REMEMBERED_ENDS) {
      ended.remove(ended.iterator().next());
    }
    drop(queue, now);
  }

  private void drop(String queue, long now) {
    stock.discardAll(queue, now);
    Shelf shelf = stock.find(queue);
    if (shelf != null) {
      stock.closeIfEmpty(shelf, now);
    }
  }

  private void keepUp(long now) {
    for (Session session : environment.post().sessions()) {
      Creator creator = creators.get(session.node());
      if (creator != null) {
        creator.reachedAt = now;
      }
    }
    for (Map.Entry<NodeId, Creator> each : List.copyOf(creators.entrySet())) {
      if (now - each.getValue().reachedAt >= environment.streamSettings().retentionNanos()) {
        List.copyOf(each.getValue().shelves).forEach(shelf -> drop(shelf.name, now));
      } else {
        environment.post().open(each.getKey(), now);
      }
    }
    if (!creators.isEmpty()) {
      upkeep.set(now + GAP);
    }
  }
}
