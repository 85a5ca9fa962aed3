package io.dunlin.core.message;

import org.jspecify.annotations.Nullable;

/** The comparison operators: unknown if either side is, and false between unlike types. */
enum Comparison {
  EQUAL("=", false, true, false),
  NOT_EQUAL("<>", true, false, true),
  LESS("<", true, false, false),
  AT_MOST("<=", true, true, false),
  GREATER(">", false, false, true),
  AT_LEAST(">=", false, true, true);

  final String symbol;
  private final boolean whenLess;
  private final boolean whenEqual;
  private final boolean whenGreater;

  Comparison(String symbol, boolean whenLess, boolean whenEqual, boolean whenGreater) {
    this.symbol = symbol;
    this.whenLess = whenLess;
    this.whenEqual = whenEqual;
    this.whenGreater = whenGreater;
  }

  /** Whether it needs an order, which only numbers have. */
  boolean orders() {
    return whenLess != whenGreater;
  }

  Expression of(Expression left, Expression right) {
    return fields -> apply(left.evaluate(fields), right.evaluate(fields));
  }

  private @Nullable Boolean apply(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return null;
    }
    if (left instanceof Number a && right instanceof Number b) {
      return switch (Arithmetic.promote(a, b)) {
        case INT, LONG -> holds(Long.compare(a.longValue(), b.longValue()), 0);
        case FLOAT -> holds(a.floatValue(), b.floatValue());
        case DOUBLE -> holds(a.doubleValue(), b.doubleValue());
      };
    }
    boolean alike =
        (left instanceof String && right instanceof String)
            || (left instanceof Boolean && right instanceof Boolean);
    return alike && !orders() && left.equals(right) == whenEqual;
  }

  private boolean holds(double a, double b) {
    // With a NaN, as in Java, only "not equal" holds.
    return a < b ? whenLess : a > b ? whenGreater : a == b ? whenEqual : this == NOT_EQUAL;
  }
}
