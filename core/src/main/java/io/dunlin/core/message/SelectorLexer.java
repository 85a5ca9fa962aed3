package io.dunlin.core.message;

import java.util.List;
import java.util.Locale;

/** Splits a selector into tokens, one at a time. */
final class SelectorLexer {
  enum Kind {
    IDENTIFIER,
    STRING,
    NUMBER,
    /** An operator, a bracket, a comma, or a keyword in upper case. */
    SYMBOL,
    END
  }

  record Token(Kind kind, String text, int index) {
    boolean is(String symbol) {
      return kind == Kind.SYMBOL && text.equals(symbol);
    }

    String describe() {
      return switch (kind) {
        case END -> "the end";
        case STRING -> "a string";
        case IDENTIFIER, NUMBER, SYMBOL ->
            "'" + (text.length() > 40 ? text.substring(0, 40) + "..." : text) + "'";
      };
    }
  }

  private static final List<String> KEYWORDS =
      List.of("NULL", "TRUE", "FALSE", "NOT", "AND", "OR", "BETWEEN", "LIKE", "IN", "IS", "ESCAPE");
  private static final List<String> OPERATORS =
      List.of("<>", "<=", ">=", "<", ">", "=", "+", "-", "*", "/", "(", ")", ",");
  private static final String WHITESPACE = " \t\f\r\n";

  private final String text;
  private int at;

  SelectorLexer(String text) {
    this.text = text;
  }

  static boolean isIdentifier(String name) {
    return !name.isEmpty()
        && Character.isJavaIdentifierStart(name.codePointAt(0))
        && wordEnd(name, 0) == name.length();
  }

  Token next() {
    while (at < text.length() && WHITESPACE.indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    int start = at;
    if (at == text.length()) {
      return new Token(Kind.END, "", start);
    }
    int first = text.codePointAt(at);
    if (first == '\'') {
      return new Token(Kind.STRING, string(), start);
    }
    if (isDigit(at) || (first == '.' && isDigit(at + 1))) {
      at = NumericLiteral.end(text, at);
      return new Token(Kind.NUMBER, text.substring(start, at), start);
    }
    if (Character.isJavaIdentifierStart(first)) {
      at = wordEnd(text, at);
      String word = text.substring(start, at);
      return isKeyword(word)
          ? new Token(Kind.SYMBOL, word.toUpperCase(Locale.ROOT), start)
          : new Token(Kind.IDENTIFIER, word, start);
    }
    if (text.startsWith("--", at) || text.startsWith("/*", at)) {
      throw new SelectorException("a selector cannot hold comments", start);
    }
    for (String operator : OPERATORS) {
      if (text.startsWith(operator, at)) {
        at += operator.length();
        return new Token(Kind.SYMBOL, operator, start);
      }
    }
    throw new SelectorException(unexpected(first), start);
  }

  private String string() {
    int start = at;
    do {
      at = text.indexOf('\'', at + 1) + 1;
      if (at == 0) {
        throw new SelectorException("this string has no closing quote", start);
      }
    } while (text.startsWith("'", at));
    return text.substring(start + 1, at - 1).replace("''", "'");
  }

  private boolean isDigit(int index) {
    return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
  }

  private static int wordEnd(String text, int start) {
    int end = start;
    while (end < text.length() && Character.isJavaIdentifierPart(text.codePointAt(end))) {
      end += Character.charCount(text.codePointAt(end));
    }
    return end;
  }

  private static boolean isKeyword(String word) {
    for (String keyword : KEYWORDS) {
      if (keyword.equalsIgnoreCase(word)) {
        return true;
      }
    }
    return false;
  }

  private static String unexpected(int character) {
    return switch (character) {
      case '"', '\u2018', '\u201c' -> "put strings in plain single quotes, as in 'text'";
      case '!' -> "write <> or NOT instead of '!'";
      case '&', '|' -> "write AND or OR instead of '" + (char) character + "'";
      default ->
          character > ' ' && character < 0x7f
              ? "unexpected '" + (char) character + "'"
              : String.format(Locale.ROOT, "unexpected character U+%04X", character);
    };
  }
}
