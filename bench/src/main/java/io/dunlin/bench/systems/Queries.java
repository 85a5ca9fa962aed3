package io.dunlin.bench.systems;

import static java.util.stream.Collectors.joining;

import java.util.Map;

/** Writes settings as the parameters of a URL. */
public final class Queries {
  private Queries() {}

  public static String join(Map<String, String> settings, String separator) {
    return settings.entrySet().stream()
        .map(setting -> setting.getKey() + "=" + setting.getValue())
        .collect(joining(separator));
  }
}
