package io.dunlin.jms.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.node.UsageException;
import java.io.Serializable;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A factory's URL, split into the node's options and the parameters that only JMS has.
 *
 * @param nodeUrl the URL without those parameters
 */
public record FactoryUrl(String nodeUrl, Map<Parameter, String> parameters)
    implements Serializable {
  /** The parameters that set up connections rather than the node. */
  public enum Parameter {
    CLIENT_ID,
    USER,
    PASSWORD,
    ALLOW_PACKAGES,
    REPORT_GAPS,
    SESSION_LIMIT;

    String key() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static @Nullable Parameter named(String key) {
      for (Parameter parameter : values()) {
        if (parameter.key().equalsIgnoreCase(key.strip().replace('_', '-'))) {
          return parameter;
        }
      }
      return null;
    }
  }

  /** Throws {@link UsageException} for a parameter that is given twice or badly escaped. */
  public static FactoryUrl parse(String url) {
    String[] parts = url.strip().split("\\?", 2);
    Map<Parameter, String> parameters = new EnumMap<>(Parameter.class);
    List<String> forNode = new ArrayList<>();
    for (String given : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
      String[] pair = given.split("=", 2);
      Parameter parameter = Parameter.named(pair[0]);
      if (parameter == null) {
        forNode.add(given);
        continue;
      }
      String value = decode(parameter, pair.length == 1 ? "" : pair[1]);
      if (parameters.containsKey(parameter) && parameter != Parameter.ALLOW_PACKAGES) {
        throw new UsageException("the URL gives " + parameter.key() + " twice; keep one");
      }
      parameters.merge(parameter, value, (first, second) -> first + "," + second);
    }
    return new FactoryUrl(
        forNode.isEmpty() ? parts[0] : parts[0] + "?" + String.join("&", forNode), parameters);
  }

  public @Nullable String get(Parameter parameter) {
    return parameters.get(parameter);
  }

  /** A null value takes the parameter away. */
  public FactoryUrl with(Parameter parameter, @Nullable String value) {
    Map<Parameter, String> changed = new EnumMap<>(Parameter.class);
    changed.putAll(parameters);
    changed.compute(parameter, (unused, old) -> value);
    return new FactoryUrl(nodeUrl, changed);
  }

  /** Takes from another URL the parameters that this one does not give. */
  public FactoryUrl orElse(FactoryUrl other) {
    Map<Parameter, String> merged = new EnumMap<>(Parameter.class);
    merged.putAll(other.parameters);
    merged.putAll(parameters);
    return new FactoryUrl(nodeUrl, merged);
  }

  /** The whole URL, password included. */
  public String render() {
    StringBuilder url = new StringBuilder(nodeUrl);
    parameters.forEach(
        (parameter, value) ->
            url.append(url.indexOf("?") < 0 ? '?' : '&')
                .append(parameter.key())
                .append('=')
                .append(URLEncoder.encode(value, UTF_8).replace("+", "%20")));
    return url.toString();
  }

  @Override
  public String toString() {
    return with(Parameter.PASSWORD, null).render();
  }

  private static String decode(Parameter parameter, String value) {
    try {
      return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException quotesTheValue) {
      throw new UsageException(
          parameter.key() + " in the URL has a stray percent sign; write it as %25");
    }
  }
}
