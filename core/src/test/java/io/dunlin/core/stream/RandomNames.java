package io.dunlin.core.stream;

import java.util.Random;
import java.util.StringJoiner;

/** Valid topics and patterns, from so few levels that they often match. */
final class RandomNames {
  private static final String[] LEVELS = {"a", "ab", "", "$s", "é"};

  private RandomNames() {}

  static String topic(Random random) {
    return name(random, false);
  }

  static String pattern(Random random) {
    return name(random, true);
  }

  private static String name(Random random, boolean wildcards) {
    StringJoiner name = new StringJoiner("/");
    for (int left = 1 + random.nextInt(4); left > 0; left--) {
      if (wildcards && random.nextInt(3) == 0) {
        name.add(left == 1 && random.nextBoolean() ? "#" : "+");
      } else {
        name.add(LEVELS[random.nextInt(LEVELS.length)]);
      }
    }
    return name.length() == 0 ? "a" : name.toString();
  }
}
