package io.dunlin.core.base;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Trouble.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/** The latest few troubles of each kind, so that a node can say why nothing arrives. */
public final class Troubles {
  private static final int MAX_PER_KIND = 32;

  /** After so long a pause, the next time is a new episode. */
  private static final long PAUSE = 10 * SECOND;

  private static final class Episode {
    String detail = "";
    long count;
    long firstAt;
    long lastAt;
  }

  private final Map<Kind, Map<String, Episode>> episodes = new EnumMap<>(Kind.class);
  private ObjLongConsumer<Kind> listener = (kind, now) -> {};

  /** The listener hears of each episode as it begins, with the time. */
  public void listen(ObjLongConsumer<Kind> listener) {
    this.listener = listener;
  }

  public void note(Kind kind, String subject, String detail, long times, long nowNanos) {
    Map<String, Episode> table = episodes.computeIfAbsent(kind, unused -> new LinkedHashMap<>());
    Episode episode = table.remove(subject);
    if (episode == null || nowNanos - episode.lastAt > PAUSE) {
      episode = new Episode();
      episode.firstAt = nowNanos;
      listener.accept(kind, nowNanos);
    }
    episode.detail = detail;
    episode.count += times;
    episode.lastAt = nowNanos;
    table.put(subject, episode);
    if (table.size() > MAX_PER_KIND) {
      table.remove(table.keySet().iterator().next());
    }
  }

  public void clear(Kind kind, String subject) {
    Map<String, Episode> table = episodes.get(kind);
    if (table != null && !table.isEmpty()) {
      table.remove(subject);
    }
  }

  public List<Trouble> list(long nowNanos) {
    List<Trouble> troubles = new ArrayList<>();
    episodes.forEach(
        (kind, table) ->
            table.forEach(
                (subject, it) ->
                    troubles.add(
                        new Trouble(
                            kind,
                            subject,
                            it.detail,
                            it.count,
                            (it.lastAt - it.firstAt) / MILLI,
                            (nowNanos - it.lastAt) / MILLI))));
    return troubles;
  }
}
