package io.dunlin.core.stream;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.StreamId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The other publishers that this node knows of, and what their copies share. */
final class Sources {
  private static final int MAX_SOURCES = 8192;
  private static final int MAX_COPIES_PER_SOURCE = 200_000;

  private final Environment environment;
  private final Map<NodeId, Source> sources = new LinkedHashMap<>();
  private final Cache cache;
  private final Gossip gossip;
  private final Timer upkeep;
  private long agedAt;

  Sources(Environment environment, Gossip gossip) {
    this.environment = environment;
    this.gossip = gossip;
    this.cache = new Cache(environment.settings().retentionBytes() / 2);
    this.upkeep = environment.context().timer(this::keepUp);
  }

  Cache cache() {
    return cache;
  }

  Gossip gossip() {
    return gossip;
  }

  Collection<Source> all() {
    return sources.values();
  }

  @Nullable Source find(NodeId origin) {
    return sources.get(origin);
  }

  @Nullable Copy find(StreamId id) {
    Source source = sources.get(id.origin());
    return source == null ? null : source.find(id.number());
  }

  Source source(NodeId origin, long now) {
    Source source = sources.get(origin);
    if (source == null) {
      if (sources.size() >= MAX_SOURCES) {
        // There are more places here than routes, so one of them is out of reach.
        environment.context().count(Counter.DROP_OVERFLOW);
        sources.keySet().stream()
            .filter(other -> environment.router().parent(other) == null)
            .findFirst()
            .ifPresent(this::remove);
      }
      source = new Source(this, environment, origin, now);
      sources.put(origin, source);
      upkeep.setBy(now + SECOND);
    }
    return source;
  }

  /** The copy of a stream, made if need be; null if its origin has too many. */
  @Nullable Copy copy(StreamId id, long now) {
    Source source = source(id.origin(), now);
    if (source.copies().size() >= MAX_COPIES_PER_SOURCE && source.find(id.number()) == null) {
      environment.context().count(Counter.DROP_OVERFLOW);
      return null;
    }
    return source.copy(id.number());
  }

  void remove(NodeId origin) {
    Source source = sources.remove(origin);
    if (source != null) {
      source.close();
    }
  }

  private void keepUp(long now) {
    cache.relax();
    environment.sparePages().trim(now);
    if (now - agedAt >= environment.settings().retentionNanos()) {
      agedAt = now;
      for (Source source : sources.values()) {
        List.copyOf(source.copies()).stream()
            .filter(it -> it.cached().age())
            .forEach(source::remove);
      }
    }
    if (!sources.isEmpty()) {
      upkeep.set(now + SECOND);
    }
  }
}
