package io.dunlin.node;

import io.dunlin.core.queue.Backlog;
import java.util.ArrayList;
import java.util.List;

/** Words for what a stopped node left on its disk. */
final class Remains {
  private static final int MAX_NAMED = 5;

  private Remains() {}

  /** One line that says what waits and how to move it; empty if none of its own messages do. */
  static String describe(List<Backlog> backlogs, Options options) {
    List<String> parts = new ArrayList<>();
    for (Backlog backlog : backlogs) {
      long own = backlog.messages() - backlog.carried();
      if (own > 0) {
        parts.add(
            own
                + (own == 1 ? " message for " : " messages for ")
                + (backlog.pattern().isEmpty()
                    ? "queue " + Text.quote(backlog.name())
                    : backlog.name()));
      }
    }
    if (parts.isEmpty()) {
      return "";
    }
    int unnamed = parts.size() - MAX_NAMED;
    return "kept on this disk: "
        + String.join(", ", parts.subList(0, Math.min(MAX_NAMED, parts.size())))
        + (unnamed > 0 ? ", and others for " + unnamed + " more" : "")
        + "; to deliver from it, run: dunlin node"
        + options.flags();
  }
}
