package io.dunlin.core.queue;

import io.dunlin.core.post.Letter;
import io.dunlin.core.post.Session;
import io.dunlin.core.queue.LeaseLetters.Tally;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A store that has leased to this node. What is owed to it outlasts its sessions and restarts. */
final class Owner {
  final long store;
  final String name;

  /** By token, the leases that have reached the application and are not over. */
  final Map<Long, Held> held = new LinkedHashMap<>();

  /** Leases that ended while it was out of reach. */
  final List<Tally> unreported = new ArrayList<>(0);

  @Nullable Session session;
  long lostAt;

  Owner(Session session) {
    this.session = session;
    store = session.store();
    name = session.name();
  }

  /** Says whether there was a session to send it in. */
  boolean send(Letter letter, long now) {
    if (session != null) {
      session.send(letter, now);
    }
    return session != null;
  }

  boolean isLocal() {
    return session != null && session.isLocal();
  }
}
