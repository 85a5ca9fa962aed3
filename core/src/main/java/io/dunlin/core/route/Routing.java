package io.dunlin.core.route;

/** How published bytes cross the mesh. Every node of a mesh should use the same one. */
public enum Routing {
  /** Along a forwarding group that subscribers build by answering the publisher's queries. */
  ODMRP,
  /** Every node repeats everything once: a baseline to measure against. */
  FLOOD
}
