package io.dunlin.bench.locks;

/**
 * What one member did in one window.
 *
 * @param cycles acquisitions that were released within it
 * @param handOvers those of them that followed another member's
 * @param violations entries beside another holder, or with a token that had not risen
 */
record Tally(
    long cycles, long handOvers, long windowNanos, long longestWaitNanos, long violations) {
  static Tally parse(String line) {
    String[] words = line.split(" ", -1);
    return new Tally(
        Long.parseLong(words[0]),
        Long.parseLong(words[1]),
        Long.parseLong(words[2]),
        Long.parseLong(words[3]),
        Long.parseLong(words[4]));
  }

  String toLine() {
    return cycles + " " + handOvers + " " + windowNanos + " " + longestWaitNanos + " " + violations;
  }

  double handOversPerSecond() {
    return handOvers * 1e9 / windowNanos;
  }

  double perSecond() {
    return cycles * 1e9 / windowNanos;
  }
}
