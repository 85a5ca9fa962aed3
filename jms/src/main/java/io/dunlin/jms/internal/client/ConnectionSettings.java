package io.dunlin.jms.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.jms.internal.client.FactoryUrl.Parameter;
import io.dunlin.jms.internal.message.AllowList;
import io.dunlin.node.Options;
import io.dunlin.node.Units;
import io.dunlin.node.UsageException;
import jakarta.jms.JMSSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a factory's URL means, checked. */
public final class ConnectionSettings {
  final Options options;
  final @Nullable String clientId;
  final AllowList allowList;
  final boolean reportGaps;

  /** Bounds each of: unacknowledged messages, uncommitted sends, a consumer's delayed messages. */
  final long sessionLimitBytes;

  private final @Nullable String user;
  private final @Nullable String password;

  /** Throws {@link UsageException} for a bad option or parameter. */
  public ConnectionSettings(FactoryUrl url) {
    options = Options.fromUrl(url.nodeUrl());
    clientId = url.get(Parameter.CLIENT_ID);
    user = url.get(Parameter.USER);
    password = url.get(Parameter.PASSWORD);
    allowList = allowList(url.get(Parameter.ALLOW_PACKAGES));
    reportGaps = reportGaps(url.get(Parameter.REPORT_GAPS));
    String limit = url.get(Parameter.SESSION_LIMIT);
    sessionLimitBytes =
        limit == null ? Runtime.getRuntime().maxMemory() / 4 : Units.parseSize(limit);
  }

  /** Giving no credentials means giving the factory's own (section 6.1.1). */
  void authenticate(@Nullable String givenUser, @Nullable String givenPassword)
      throws JMSSecurityException {
    if ((givenUser != null || givenPassword != null)
        && !(satisfies(givenUser, user) && satisfies(givenPassword, password))) {
      throw new JMSSecurityException(
          "wrong user or password; give those that the factory was configured with");
    }
  }

  private static boolean satisfies(@Nullable String given, @Nullable String wanted) {
    return wanted == null
        || (given != null && MessageDigest.isEqual(given.getBytes(UTF_8), wanted.getBytes(UTF_8)));
  }

  private static AllowList allowList(@Nullable String given) {
    List<String> packages = new ArrayList<>();
    for (String item : Objects.requireNonNullElse(given, "").split(",", -1)) {
      String name = item.strip().replaceFirst("\\.\\*+$", "");
      if (!name.matches("([\\p{javaJavaIdentifierPart}.]*\\p{javaJavaIdentifierPart})?")) {
        throw new UsageException(
            "allow-packages has '" + name + "'; list packages by name, as in com.acme,org.example");
      }
      if (!name.isEmpty()) {
        packages.add(name);
      }
    }
    return new AllowList(packages);
  }

  private static boolean reportGaps(@Nullable String given) {
    return switch (Objects.requireNonNullElse(given, "false").strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new UsageException("report-gaps is '" + given + "'; write true or false");
    };
  }
}
