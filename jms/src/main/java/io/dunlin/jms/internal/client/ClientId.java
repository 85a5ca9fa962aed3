package io.dunlin.jms.internal.client;

import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A connection's client id, which no other connection to its mesh in this JVM has. */
final class ClientId {
  private record Claim(String mesh, String id) {}

  private static final Set<Claim> CLAIMS = ConcurrentHashMap.newKeySet();

  private final String mesh;
  private @Nullable Claim claim;
  private boolean fixed;

  ClientId(String mesh) {
    this.mesh = mesh;
  }

  synchronized @Nullable String get() {
    return claim == null ? null : claim.id();
  }

  synchronized void set(@Nullable String id) throws JMSException {
    if (fixed) {
      throw new IllegalStateException(
          "set the client id once, before anything else, and only if the factory gives none");
    }
    if (id == null || id.isEmpty()) {
      throw new InvalidClientIDException("a client id cannot be empty");
    }
    Claim wanted = new Claim(mesh, id);
    if (!CLAIMS.add(wanted)) {
      throw new InvalidClientIDException(
          "the client id '" + id + "' is in use; close that connection, or choose another id");
    }
    claim = wanted;
    fixed = true;
  }

  /** The connection has been used, so it is too late to name it (section 6.1.2). */
  synchronized void fix() {
    fixed = true;
  }

  synchronized void release() {
    if (claim != null) {
      CLAIMS.remove(claim);
      claim = null;
    }
  }
}
