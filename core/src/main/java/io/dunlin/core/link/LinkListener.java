package io.dunlin.core.link;

/** What the layer above hears of links. */
public interface LinkListener {
  void onLinkUp(Link link, long nowNanos);

  /** The link may come back, with what the layers above keep for it. */
  default void onLinkDown(Link link, long nowNanos) {}

  /** Frames on this link were given up for lost, so both ends must say again what they need. */
  default void onResync(Link link, long nowNanos) {}
}
