package io.dunlin.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlTable;

/** Reads options from TOML. A class of its own, so that the parser loads only when needed. */
final class ConfigFile {
  private static final long MAX_BYTES = 1 << 20;

  private ConfigFile() {}

  static Map<Option, List<Object>> read(Path file) {
    TomlParseResult toml = Toml.parse(text(file));
    if (toml.hasErrors()) {
      TomlParseError error = toml.errors().get(0);
      throw new UsageException(
          at(file, error.position().line())
              + String.valueOf(error.getMessage()).replaceAll("\\s+", " ")
              + "; write each option like name = \"rover1\"");
    }
    Map<Option, List<Object>> values = new EnumMap<>(Option.class);
    for (Map.Entry<String, Object> entry : toml.entrySet()) {
      try {
        put(values, entry.getKey(), entry.getValue(), file);
      } catch (UsageException e) {
        int line = Objects.requireNonNull(toml.inputPositionOf(List.of(entry.getKey()))).line();
        throw new UsageException(at(file, line) + e.getMessage(), e);
      }
    }
    return values;
  }

  private static void put(Map<Option, List<Object>> values, String key, Object value, Path file) {
    if (value instanceof TomlTable) {
      throw new UsageException("options take no table; remove " + Text.quote("[" + key + "]"));
    }
    Option option = Option.named(key);
    if (option == Option.CONFIG) {
      throw new UsageException("a config file cannot name another; remove this line");
    }
    if (values.containsKey(option)) {
      throw new UsageException(option.key() + " is given twice; keep one");
    }
    if (value instanceof TomlArray && !option.repeatable()) {
      throw new UsageException(option.key() + " takes one value; remove the brackets");
    }
    for (Object item : value instanceof TomlArray array ? array.toList() : List.of(value)) {
      if (!(item instanceof String || item instanceof Long || item instanceof Boolean)) {
        throw new UsageException(option.key() + " takes text; put its value in quotes");
      }
      String text = item.toString();
      if (option.kind() == Option.Kind.PATH && !text.isBlank()) {
        text = file.resolveSibling(OptionValues.path(text.strip())).toString();
      }
      OptionSources.putAll(values, option, text);
    }
  }

  private static String text(Path file) {
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new UsageException("config " + Text.quote(file) + " is over 1 MB; check its path");
      }
      String text = Files.readString(file);
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (IOException e) {
      throw new UsageException(
          "cannot read config "
              + Text.quote(file)
              + ": "
              + Text.reason(e)
              + "; give the path of a TOML file saved as UTF-8",
          e);
    }
  }

  private static String at(Path file, int line) {
    return "config " + Text.quote(file) + ", line " + line + ": ";
  }
}
