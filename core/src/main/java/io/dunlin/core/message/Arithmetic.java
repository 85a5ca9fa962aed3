package io.dunlin.core.message;

import org.jspecify.annotations.Nullable;

/** The arithmetic operators, with Java's numeric promotion. */
enum Arithmetic {
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("/");

  enum Promoted {
    INT,
    LONG,
    FLOAT,
    DOUBLE
  }

  /** The result of arithmetic on a string or a boolean. Every comparison with it is false. */
  private static final Object NOT_NUMERIC = new Object();

  final String symbol;

  Arithmetic(String symbol) {
    this.symbol = symbol;
  }

  static Promoted promote(Number a, Number b) {
    if (a instanceof Double || b instanceof Double) {
      return Promoted.DOUBLE;
    }
    if (a instanceof Float || b instanceof Float) {
      return Promoted.FLOAT;
    }
    return a instanceof Long || b instanceof Long ? Promoted.LONG : Promoted.INT;
  }

  @Nullable Object apply(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return null;
    }
    if (!(left instanceof Number a && right instanceof Number b)) {
      return NOT_NUMERIC;
    }
    Promoted type = promote(a, b);
    if (type == Promoted.DOUBLE) {
      return approximate(a.doubleValue(), b.doubleValue());
    }
    if (type == Promoted.FLOAT) {
      // A double holds over twice a float's digits, so rounding twice changes nothing.
      return (float) approximate(a.floatValue(), b.floatValue());
    }
    if (this == DIVIDE && b.longValue() == 0) {
      return null;
    }
    long result = exact(a.longValue(), b.longValue());
    if (type == Promoted.INT) {
      return (int) result;
    }
    return result;
  }

  private long exact(long a, long b) {
    return switch (this) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
    };
  }

  private double approximate(double a, double b) {
    return switch (this) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
    };
  }
}
