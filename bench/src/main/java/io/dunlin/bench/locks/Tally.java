package io.dunlin.bench.locks;

/**
 * What one member did in one window.
 *
 * @param cycles acquisitions that were released within it
 * @param violations entries beside another holder, or with a token that had not risen
 */
record Tally(long cycles, long windowNanos, long longestWaitNanos, long violations) {
  static Tally parse(String line) {
    String[] words = line.split(" ", -1);
    return new Tally(
        Long.parseLong(words[0]),
        Long.parseLong(words[1]),
        Long.parseLong(words[2]),
        Long.parseLong(words[3]));
  }

  String toLine() {
    return cycles + " " + windowNanos + " " + longestWaitNanos + " " + violations;
  }

  double perSecond() {
    return cycles * 1e9 / windowNanos;
  }
}
