package io.dunlin.cli.door;

import io.dunlin.node.HostPort;
import io.dunlin.node.UsageException;
import java.net.InetSocketAddress;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Both are optional on loopback, and required anywhere else. */
public record Guard(@Nullable SSLContext tls, @Nullable Users users) {
  /** Resolves the address that a door's flag names, if this guard is enough for it. */
  public InetSocketAddress permit(String flag, HostPort address) {
    InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
    if (resolved.isUnresolved()) {
      throw new UsageException(flag + ": cannot resolve '" + address.host() + "'; give an address");
    }
    if (!resolved.getAddress().isLoopbackAddress() && (tls == null || users == null)) {
      throw new UsageException(
          "%s %s is reachable from other machines; add --tls-cert, --tls-key and --users, or use 127.0.0.1"
              .formatted(flag, address));
    }
    return resolved;
  }
}
