package io.dunlin.core.message;

import io.dunlin.core.message.SelectorLexer.Kind;
import io.dunlin.core.message.SelectorLexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Recursive descent over the selector grammar, loosest binding first. It also refuses what could
 * never be true because of the types of its literals, such as {@code name > 'a'}.
 */
final class SelectorParser {
  private enum Type {
    CONDITION("a condition"),
    NUMBER("a number"),
    STRING("a string"),
    /** Its type is known only once there is a message. */
    IDENTIFIER("a name");

    final String noun;

    Type(String noun) {
      this.noun = noun;
    }
  }

  private record Term(Type type, Expression expression, int index) {
    Expression as(Type wanted) {
      if (type != wanted && type != Type.IDENTIFIER) {
        throw new SelectorException("expected " + wanted.noun + " but found " + type.noun, index);
      }
      return expression;
    }
  }

  private record Step(Arithmetic operator, Expression operand) {}

  private final SelectorLexer lexer;
  private Token token;
  private int depth;

  SelectorParser(String text) {
    lexer = new SelectorLexer(text);
    token = lexer.next();
  }

  Expression parse() {
    Term whole = disjunction();
    if (token.kind() != Kind.END) {
      throw expected("an operator or the end");
    }
    return whole.as(Type.CONDITION);
  }

  private Term disjunction() {
    return joined("OR", () -> joined("AND", this::negation, Logic::and), Logic::or);
  }

  private Term joined(
      String word, Supplier<Term> operand, Function<List<Expression>, Expression> join) {
    Term first = operand.get();
    if (!token.is(word)) {
      return first;
    }
    List<Expression> terms = new ArrayList<>(List.of(first.as(Type.CONDITION)));
    while (accept(word)) {
      terms.add(operand.get().as(Type.CONDITION));
    }
    return new Term(Type.CONDITION, join.apply(terms), first.index());
  }

  private Term negation() {
    int index = token.index();
    return accept("NOT")
        ? new Term(Type.CONDITION, Logic.not(nested(this::negation).as(Type.CONDITION)), index)
        : predicate();
  }

  private Term predicate() {
    Term left = sum();
    Expression test = test(left);
    if (test == null) {
      return left;
    }
    if (comparison() != null) {
      throw new SelectorException("join comparisons with AND, or use brackets", token.index());
    }
    return new Term(Type.CONDITION, test, left.index());
  }

  /** Parses whatever tests the value just read, or returns null if nothing does. */
  private @Nullable Expression test(Term left) {
    Comparison comparison = comparison();
    if (comparison != null) {
      advance();
      Term right = sum();
      Type type =
          comparison.orders()
              ? Type.NUMBER
              : left.type() == Type.IDENTIFIER ? right.type() : left.type();
      return comparison.of(left.as(type), right.as(type));
    }
    if (accept("IS")) {
      Expression subject = left.as(Type.IDENTIFIER);
      boolean wantsNull = !accept("NOT");
      expect("NULL");
      return fields -> (subject.evaluate(fields) == null) == wantsNull;
    }
    boolean negated = accept("NOT");
    if (accept("BETWEEN")) {
      return between(left.as(Type.NUMBER), negated);
    }
    Expression test;
    if (accept("IN")) {
      test = Logic.ofString(left.as(Type.IDENTIFIER), strings()::contains);
    } else if (accept("LIKE")) {
      test = Logic.ofString(left.as(Type.IDENTIFIER), pattern()::matches);
    } else if (negated) {
      throw expected("BETWEEN, IN or LIKE");
    } else {
      return null;
    }
    return negated ? Logic.not(test) : test;
  }

  private @Nullable Comparison comparison() {
    for (Comparison comparison : Comparison.values()) {
      if (token.is(comparison.symbol)) {
        return comparison;
      }
    }
    return null;
  }

  private Expression between(Expression value, boolean negated) {
    Expression low = sum().as(Type.NUMBER);
    expect("AND");
    Expression high = sum().as(Type.NUMBER);
    return negated
        ? Logic.or(List.of(Comparison.LESS.of(value, low), Comparison.GREATER.of(value, high)))
        : Logic.and(
            List.of(Comparison.AT_LEAST.of(value, low), Comparison.AT_MOST.of(value, high)));
  }

  private Set<String> strings() {
    Set<String> strings = new TreeSet<>();
    expect("(");
    do {
      strings.add(string().text());
    } while (accept(","));
    expect(")");
    return strings;
  }

  private LikePattern pattern() {
    Token pattern = string();
    int escape = LikePattern.NO_ESCAPE;
    if (accept("ESCAPE")) {
      Token character = string();
      if (character.text().codePoints().count() != 1) {
        throw new SelectorException("ESCAPE takes exactly one character", character.index());
      }
      escape = character.text().codePointAt(0);
    }
    if (pattern.text().length() > Selector.MAX_LIKE_PATTERN_CHARS) {
      throw new SelectorException(
          "shorten the pattern to " + Selector.MAX_LIKE_PATTERN_CHARS + " characters",
          pattern.index());
    }
    try {
      return new LikePattern(pattern.text(), escape);
    } catch (IllegalArgumentException e) {
      throw new SelectorException(String.valueOf(e.getMessage()), pattern.index());
    }
  }

  private Term sum() {
    return chain(
        Arithmetic.ADD,
        Arithmetic.SUBTRACT,
        () -> chain(Arithmetic.MULTIPLY, Arithmetic.DIVIDE, this::signed));
  }

  /** A chain is evaluated by a loop, so that its length costs no stack. */
  private Term chain(Arithmetic one, Arithmetic other, Supplier<Term> operand) {
    Term first = operand.get();
    List<Step> steps = new ArrayList<>();
    while (token.is(one.symbol) || token.is(other.symbol)) {
      Arithmetic operator = advance().is(one.symbol) ? one : other;
      steps.add(new Step(operator, operand.get().as(Type.NUMBER)));
    }
    if (steps.isEmpty()) {
      return first;
    }
    Expression start = first.as(Type.NUMBER);
    Expression result =
        fields -> {
          Object value = start.evaluate(fields);
          for (Step step : steps) {
            value = step.operator().apply(value, step.operand().evaluate(fields));
          }
          return value;
        };
    return new Term(Type.NUMBER, result, first.index());
  }

  private Term signed() {
    if (!token.is("-") && !token.is("+")) {
      return primary();
    }
    Token sign = advance();
    if (token.kind() == Kind.NUMBER) {
      return number(sign.is("-"));
    }
    Expression operand = nested(this::signed).as(Type.NUMBER);
    Integer factor = sign.is("-") ? -1 : 1;
    return new Term(
        Type.NUMBER,
        fields -> Arithmetic.MULTIPLY.apply(operand.evaluate(fields), factor),
        sign.index());
  }

  private Term primary() {
    int index = token.index();
    if (accept("(")) {
      Term inner = nested(this::disjunction);
      expect(")");
      return inner;
    }
    if (token.is("TRUE") || token.is("FALSE")) {
      return constant(Type.CONDITION, advance().is("TRUE"), index);
    }
    if (token.is("NULL")) {
      throw new SelectorException("test for a missing value with IS NULL", index);
    }
    return switch (token.kind()) {
      case NUMBER -> number(false);
      case STRING -> constant(Type.STRING, advance().text(), index);
      case IDENTIFIER -> identifier();
      case SYMBOL, END -> throw expected("a name or a value");
    };
  }

  private Term identifier() {
    Expression field = Fields.named(token.text());
    if (field == null) {
      throw new SelectorException(
          "a selector cannot use the header " + token.text() + "; copy it into a property",
          token.index());
    }
    return new Term(Type.IDENTIFIER, field, advance().index());
  }

  private Term number(boolean negative) {
    try {
      return constant(Type.NUMBER, NumericLiteral.parse(token.text(), negative), advance().index());
    } catch (NumberFormatException e) {
      throw expected("a number that fits a long or a double");
    }
  }

  private static Term constant(Type type, Object value, int index) {
    return new Term(type, fields -> value, index);
  }

  private Term nested(Supplier<Term> inner) {
    if (++depth > Selector.MAX_DEPTH) {
      throw new SelectorException(
          "nested more than " + Selector.MAX_DEPTH + " deep; flatten it", token.index());
    }
    Term term = inner.get();
    depth--;
    return term;
  }

  private Token string() {
    if (token.kind() != Kind.STRING) {
      throw expected("a string in single quotes");
    }
    return advance();
  }

  private Token advance() {
    Token taken = token;
    token = lexer.next();
    return taken;
  }

  private boolean accept(String symbol) {
    boolean found = token.is(symbol);
    if (found) {
      advance();
    }
    return found;
  }

  private void expect(String symbol) {
    if (!accept(symbol)) {
      throw expected("'" + symbol + "'");
    }
  }

  private SelectorException expected(String wanted) {
    return new SelectorException(
        "expected " + wanted + " but found " + token.describe(), token.index());
  }
}
