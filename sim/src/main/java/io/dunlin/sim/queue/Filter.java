package io.dunlin.sim.queue;

/** A selector, with what it must select worked out apart from the code under test. */
public enum Filter {
  ALL(""),
  EVEN("parity = 0"),
  ODD("parity <> 0");

  static final String PROPERTY = "parity";

  private final String selector;

  Filter(String selector) {
    this.selector = selector;
  }

  String selector() {
    return selector;
  }

  boolean takes(Posting posting) {
    return this == ALL || (this == EVEN) == (posting.number() % 2 == 0);
  }
}
