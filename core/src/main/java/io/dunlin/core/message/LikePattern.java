package io.dunlin.core.message;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Matches LIKE in one pass over the text, with no backtracking (Shift-And). Bit {@code i} of the
 * state says that the text so far can match the pattern's first {@code i} characters, '%' apart.
 */
final class LikePattern {
  static final int NO_ESCAPE = -1;

  /** For each character that the pattern names, the states that it leads into. */
  private final Map<Integer, long[]> named = new LinkedHashMap<>();

  /** The states that any character leads into, for '_'. */
  private final long[] any;

  /** The states that any character stays in, for '%'. */
  private final long[] loops;

  private final int accepting;

  /** Throws {@link IllegalArgumentException} if the pattern ends in its escape character. */
  LikePattern(String pattern, int escape) {
    int[] characters = pattern.codePoints().toArray();
    int words = characters.length / Long.SIZE + 1;
    any = new long[words];
    loops = new long[words];
    int state = 0;
    boolean escaped = false;
    for (int character : characters) {
      if (!escaped && character == escape) {
        escaped = true;
      } else if (!escaped && character == '%') {
        set(loops, state);
      } else if (!escaped && character == '_') {
        set(any, ++state);
      } else {
        set(named.computeIfAbsent(character, unused -> new long[words]), ++state);
        escaped = false;
      }
    }
    if (escaped) {
      throw new IllegalArgumentException("the pattern ends in its escape character; double it");
    }
    accepting = state;
  }

  boolean matches(String text) {
    long[] state = new long[any.length];
    state[0] = 1;
    for (int at = 0; at < text.length(); ) {
      int character = text.codePointAt(at);
      at += Character.charCount(character);
      long[] entered = named.getOrDefault(character, any);
      long carry = 0;
      long alive = 0;
      for (int word = 0; word < state.length; word++) {
        long before = state[word];
        state[word] =
            ((before << 1 | carry) & (entered[word] | any[word])) | (before & loops[word]);
        carry = before >>> 63;
        alive |= state[word];
      }
      if (alive == 0) {
        return false;
      }
    }
    return (state[accepting / Long.SIZE] >>> (accepting % Long.SIZE) & 1) != 0;
  }

  private static void set(long[] bits, int index) {
    bits[index / Long.SIZE] |= 1L << (index % Long.SIZE);
  }
}
