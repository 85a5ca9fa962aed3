package io.dunlin.core.lock;

import io.dunlin.core.base.Context;
import io.dunlin.core.link.Links;
import io.dunlin.core.route.Router;
import io.dunlin.core.store.Journal;
import io.dunlin.core.stream.Adverts;
import io.dunlin.core.wire.NodeId;
import java.util.function.Supplier;

/**
 * What a lock protocol builds on.
 *
 * @param name this node's name
 * @param journal this node's store, for a protocol that needs one
 */
public record LockEnvironment(
    Context context,
    LockSettings settings,
    String name,
    Links links,
    Router router,
    Adverts adverts,
    Supplier<Journal> journal) {

  public NodeId self() {
    return links.self();
  }

  public boolean has(Safeguard safeguard) {
    return settings.safeguards().has(safeguard);
  }
}
