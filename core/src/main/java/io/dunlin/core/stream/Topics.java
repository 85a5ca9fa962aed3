package io.dunlin.core.stream;

/**
 * Topic names, and the patterns that select them, by the rules of MQTT 5, section 4.7. Levels are
 * separated by {@code /} and may be empty. In a pattern, {@code +} stands for one level, and a last
 * {@code #} for any number of them, even none. Neither matches a leading {@code $}.
 */
public final class Topics {
  /** The longest topic or pattern, in UTF-8. */
  public static final int MAX_NAME_BYTES = 255;

  /** Starts the names that nodes use among themselves. */
  public static final String RESERVED = "$dunlin/";

  private Topics() {}

  /** Throws {@link IllegalArgumentException} if a name is not for applications. */
  public static void checkNotReserved(String name) {
    if (name.startsWith(RESERVED)) {
      throw new IllegalArgumentException(
          "names that start with " + RESERVED + " are Dunlin's own; choose another");
    }
  }

  /** Throws {@link IllegalArgumentException} unless messages can be published under this name. */
  public static void checkTopic(String topic) {
    checkLiteral("topic", topic);
  }

  /** Likewise for another kind of destination, which the message names. */
  public static void checkLiteral(String kind, String name) {
    checkText(kind, name);
    if (!isLiteral(name)) {
      throw new IllegalArgumentException(
          kind + " \"" + name + "\" contains + or #, which only a subscription may use; remove it");
    }
  }

  /** Throws {@link IllegalArgumentException} unless this can be subscribed to. */
  public static void checkPattern(String pattern) {
    checkText("topic pattern", pattern);
    int last = pattern.length() - 1;
    for (int i = 0; i <= last; i++) {
      char c = pattern.charAt(i);
      boolean startsLevel = i == 0 || pattern.charAt(i - 1) == '/';
      if (c == '+' && !(startsLevel && (i == last || pattern.charAt(i + 1) == '/'))) {
        throw misplaced(pattern, "+ inside a level; give it a whole level, as in fleet/+/pose");
      }
      if (c == '#' && !(startsLevel && i == last)) {
        throw misplaced(pattern, "a misplaced #; make it the whole last level, as in fleet/#");
      }
    }
  }

  public static boolean isLiteral(String pattern) {
    return pattern.indexOf('+') < 0 && pattern.indexOf('#') < 0;
  }

  /** Whether a valid pattern selects a valid topic. */
  public static boolean matches(String pattern, String topic) {
    if (topic.startsWith("$") && !pattern.startsWith("$")) {
      return false;
    }
    int at = 0;
    for (int i = 0; i < pattern.length(); i++) {
      char c = pattern.charAt(i);
      if (c == '#') {
        return true;
      } else if (c == '+') {
        int slash = topic.indexOf('/', at);
        at = slash < 0 ? topic.length() : slash;
      } else if (at == topic.length()) {
        return pattern.startsWith("/#", i);
      } else if (c != topic.charAt(at++)) {
        return false;
      }
    }
    return at == topic.length();
  }

  private static IllegalArgumentException misplaced(String pattern, String causeAndFix) {
    return new IllegalArgumentException("topic pattern \"" + pattern + "\" has " + causeAndFix);
  }

  /** Its messages leave the name out, since it may be huge or unprintable. */
  private static void checkText(String kind, String name) {
    if (name.isEmpty()) {
      throw new IllegalArgumentException(kind + " is empty; give a name such as fleet/pose");
    }
    int bytes = 0;
    for (int i = 0; i < name.length(); ) {
      int c = name.codePointAt(i);
      boolean control = Character.isISOControl(c);
      if (control || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
        throw new IllegalArgumentException(
            String.format(
                "%s has %s (U+%04X) at position %s; remove it",
                kind, control ? "a control character" : "half of a surrogate pair", c, i + 1));
      }
      bytes += c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
      if (bytes > MAX_NAME_BYTES) {
        throw new IllegalArgumentException(
            kind + " is longer than " + MAX_NAME_BYTES + " bytes of UTF-8; shorten it");
      }
      i += Character.charCount(c);
    }
  }
}
