package io.dunlin.cli;

import io.dunlin.cli.door.Guard;
import io.dunlin.cli.door.Tls;
import io.dunlin.cli.door.Users;
import io.dunlin.node.HostPort;
import io.dunlin.node.UsageException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

/** The options that every door of the {@code node} command shares. */
final class DoorOptions {
  private static final String CERTIFICATE = "--tls-cert";
  private static final String KEY = "--tls-key";
  private static final String USERS = "--users";

  private DoorOptions() {}

  static void describe(CommandSpec spec) {
    spec.addOption(Arguments.option(CERTIFICATE, "FILE", "The doors' certificate chain, in PEM."))
        .addOption(Arguments.option(KEY, "FILE", "Its private key, in PEM."))
        .addOption(Arguments.option(USERS, "FILE", "Who may use the doors: name:password lines."));
  }

  static Guard guard(Arguments arguments) {
    Optional<Path> certificate = arguments.text(CERTIFICATE).map(Path::of);
    Optional<Path> key = arguments.text(KEY).map(Path::of);
    if (certificate.isPresent() != key.isPresent()) {
      throw new UsageException("give " + CERTIFICATE + " and " + KEY + " together");
    }
    return new Guard(
        certificate.map(file -> Tls.read(file, key.orElseThrow())).orElse(null),
        arguments.text(USERS).map(Path::of).map(Users::read).orElse(null));
  }

  static Optional<InetSocketAddress> address(Arguments arguments, String flag, Guard guard) {
    return arguments.text(flag).map(text -> guard.permit(flag, parse(flag, text)));
  }

  private static HostPort parse(String flag, String text) {
    try {
      return HostPort.parse(text.strip());
    } catch (UsageException e) {
      throw new UsageException(flag + ": " + e.getMessage(), e);
    }
  }
}
