package io.dunlin.core.queue;

/**
 * Names a stored subscription across the mesh.
 *
 * @param clientId empty for none
 * @param durable a durable subscription and one that is not may have the same name
 */
public record SubscriptionName(String clientId, String name, boolean durable) {
  @Override
  public String toString() {
    return "subscription '" + name + (clientId.isEmpty() ? "'" : "' of client '" + clientId + "'");
  }
}
