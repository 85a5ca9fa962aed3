package io.dunlin.core.message;

/**
 * A message selector, as in section 3.8.1 of Jakarta Messaging 3.1. It is immutable, so any thread
 * may use it.
 */
public final class Selector {
  /** How deep brackets, NOT and signs may nest. Chains of AND, OR or arithmetic have no limit. */
  public static final int MAX_DEPTH = 100;

  public static final int MAX_LIKE_PATTERN_CHARS = 4096;

  private final String text;
  private final Expression condition;

  private Selector(String text, Expression condition) {
    this.text = text;
    this.condition = condition;
  }

  /**
   * Parses a selector. A blank one matches every message.
   *
   * @throws SelectorException with the position of the first fault
   */
  public static Selector parse(String text) {
    return new Selector(text, text.isBlank() ? fields -> true : new SelectorParser(text).parse());
  }

  /** Whether a name is spelt as a selector's identifiers are. A keyword is too. */
  public static boolean isIdentifier(String name) {
    return SelectorLexer.isIdentifier(name);
  }

  /** Whether the selector is true of a message, rather than false or unknown. */
  public boolean matches(Envelope envelope, int priority) {
    return condition.evaluate(new Fields(envelope, priority)) instanceof Boolean truth && truth;
  }

  @Override
  public String toString() {
    return text;
  }
}
