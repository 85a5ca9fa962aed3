package io.dunlin.node;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** What a node must give back when it stops, or fails to start. */
final class Resources implements Closeable {
  private final Deque<Closeable> held = new ArrayDeque<>();

  <T extends Closeable> T add(T resource) {
    held.push(resource);
    return resource;
  }

  /** Closes each, the newest first. */
  @Override
  public void close() {
    while (!held.isEmpty()) {
      close(held.pop());
    }
  }

  static void close(Closeable resource) {
    try {
      resource.close();
    } catch (IOException e) {
      Log.LOG.debug("could not close {}", resource, e);
    }
  }
}
