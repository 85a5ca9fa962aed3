package io.dunlin.core.stream;

import java.util.LinkedHashMap;
import java.util.Map;

/** A subscription as a publisher knows it: a pattern, and a cursor in each log that matches. */
abstract class Registration {
  private final String pattern;
  private final Map<Integer, Cursor> cursors = new LinkedHashMap<>();

  Registration(String pattern) {
    this.pattern = pattern;
  }

  abstract Cursor openCursor(Log log, long now);

  final String pattern() {
    return pattern;
  }

  /** By the number of their stream. */
  final Map<Integer, Cursor> cursors() {
    return cursors;
  }

  final void attach(Log log, long now) {
    Cursor cursor = openCursor(log, now);
    cursors.put(log.info().number(), cursor);
    log.cursors().add(cursor);
  }
}
