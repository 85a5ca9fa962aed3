package io.dunlin.core.survey;

import java.util.List;

/**
 * A mesh, as far as one node could reach it.
 *
 * @param nodes that node first, then the others by name
 * @param silent the names of nodes that a working link leads to, but that did not answer
 */
public record MeshReport(String mesh, List<NodeReport> nodes, List<String> silent) {
  /** A node's name, or its id if it is not known. */
  public String nameOf(String id) {
    for (NodeReport node : nodes) {
      if (node.id().equals(id)) {
        return node.name();
      }
    }
    return id;
  }
}
