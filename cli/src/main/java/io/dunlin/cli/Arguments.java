package io.dunlin.cli;

import io.dunlin.node.Units;
import io.dunlin.node.UsageException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** Declares a command's arguments, and reads their values. A bad one is a usage error. */
final class Arguments {
  private final ParseResult parsed;

  Arguments(ParseResult parsed) {
    this.parsed = parsed;
  }

  static PositionalParamSpec parameter(String label, String description) {
    return PositionalParamSpec.builder()
        .index("0")
        .required(true)
        .paramLabel(label)
        .type(String.class)
        .description(description)
        .build();
  }

  /** Any number of them, which include the words after {@code --}. */
  static PositionalParamSpec parameters(String label, String description) {
    return PositionalParamSpec.builder()
        .index("0..*")
        .paramLabel(label)
        .type(String[].class)
        .description(description)
        .build();
  }

  static OptionSpec option(String name, String label, String description) {
    return OptionSpec.builder(name)
        .paramLabel(label)
        .type(String.class)
        .description(description)
        .build();
  }

  static OptionSpec flag(String name, String description) {
    return OptionSpec.builder(name).description(description).build();
  }

  String parameter() {
    return parsed.matchedPositionalValue(0, "");
  }

  /** The words after {@code --}, as they were given. */
  List<String> afterDashes() {
    List<String> words = parsed.originalArgs();
    int dashes = words.indexOf("--");
    return dashes < 0 ? List.of() : words.subList(dashes + 1, words.size());
  }

  List<String> parametersBeforeDashes() {
    List<String> words = List.of(parsed.matchedPositionalValue(0, new String[0]));
    return words.subList(0, Math.max(0, words.size() - afterDashes().size()));
  }

  boolean has(String name) {
    return parsed.hasMatchedOption(name);
  }

  List<String> all(String name) {
    return has(name) ? parsed.matchedOption(name).stringValues() : List.of();
  }

  Optional<String> text(String name) {
    return has(name) ? Optional.of(all(name).get(0)) : Optional.empty();
  }

  Optional<Duration> duration(String name) {
    try {
      return text(name).map(Units::parseDuration);
    } catch (UsageException e) {
      throw new UsageException(name + ": " + e.getMessage(), e);
    }
  }

  OptionalLong number(String name, long least, long most) {
    if (!has(name)) {
      return OptionalLong.empty();
    }
    String text = all(name).get(0);
    try {
      long number = Long.parseLong(text.strip());
      if (number >= least && number <= most) {
        return OptionalLong.of(number);
      }
    } catch (NumberFormatException e) {
      // Reported below, as a number out of range is.
    }
    String range = most < Integer.MAX_VALUE ? least + " to " + most : least + " up";
    throw new UsageException(name + " takes a whole number from " + range + ", not '" + text + "'");
  }
}
