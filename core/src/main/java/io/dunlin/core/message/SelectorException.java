package io.dunlin.core.message;

/** A selector that cannot be parsed. The message is one line, fit to show to a user. */
public final class SelectorException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  private final int position;

  SelectorException(String fault, int index) {
    super("bad selector at character " + (index + 1) + ": " + fault);
    position = index + 1;
  }

  /** Where the fault is, counting characters from 1. */
  public int position() {
    return position;
  }
}
