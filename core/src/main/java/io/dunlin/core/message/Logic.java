package io.dunlin.core.message;

import java.util.List;
import java.util.function.Predicate;

/** Three-valued conditions (section 3.8.1.2). Anything that is not a boolean counts as unknown. */
final class Logic {
  private Logic() {}

  static Expression and(List<Expression> terms) {
    return decidedBy(false, terms);
  }

  static Expression or(List<Expression> terms) {
    return decidedBy(true, terms);
  }

  static Expression not(Expression term) {
    return fields -> term.evaluate(fields) instanceof Boolean truth ? !truth : null;
  }

  /** IN and LIKE: unknown of NULL, and false of anything but a string. */
  static Expression ofString(Expression subject, Predicate<String> test) {
    return fields -> {
      Object value = subject.evaluate(fields);
      return value == null ? null : value instanceof String text && test.test(text);
    };
  }

  private static Expression decidedBy(boolean decisive, List<Expression> terms) {
    return fields -> {
      boolean unknown = false;
      for (Expression term : terms) {
        if (!(term.evaluate(fields) instanceof Boolean truth)) {
          unknown = true;
        } else if (truth == decisive) {
          return decisive;
        }
      }
      return unknown ? null : !decisive;
    };
  }
}
