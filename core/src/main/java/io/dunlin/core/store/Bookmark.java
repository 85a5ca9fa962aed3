package io.dunlin.core.store;

/**
 * What the log cannot say of itself. It is kept as the name of an empty file, which changes
 * atomically and takes no space.
 *
 * @param tail where the log begins: nothing before it is needed
 * @param synced the log was synced at least this far, so a fault before it is damage
 * @param nextId every id used before the tail is below this
 */
record Bookmark(long tail, long synced, long nextId) {
  static final Bookmark NONE = new Bookmark(0, 0, 1);
}
