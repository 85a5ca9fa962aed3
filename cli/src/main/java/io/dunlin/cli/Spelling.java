package io.dunlin.cli;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Guesses what a mistyped name meant. Picocli's own guess for an option reads only two letters. */
final class Spelling {
  private static final double LEAST_LIKENESS = 0.65;

  private Spelling() {}

  static Optional<String> nearest(String typed, Collection<String> names) {
    return names.stream()
        .filter(name -> likeness(typed, name) >= LEAST_LIKENESS)
        .max(Comparator.comparingDouble(name -> likeness(typed, name)));
  }

  /** The share of letters in common, in any order. An abbreviation counts as near enough. */
  private static double likeness(String typed, String name) {
    String mine = letters(typed);
    String theirs = letters(name);
    StringBuilder unmatched = new StringBuilder(theirs);
    for (int i = 0; i < mine.length(); i++) {
      int at = unmatched.indexOf(mine.substring(i, i + 1));
      if (at >= 0) {
        unmatched.deleteCharAt(at);
      }
    }
    double share =
        (theirs.length() - unmatched.length()) / (double) Math.max(mine.length(), theirs.length());
    boolean abbreviated =
        Math.min(mine.length(), theirs.length()) > 2
            && (theirs.startsWith(mine) || mine.startsWith(theirs));
    return abbreviated ? Math.max(share, LEAST_LIKENESS) : share;
  }

  private static String letters(String name) {
    return name.toLowerCase(Locale.ROOT).replace("-", "");
  }
}
