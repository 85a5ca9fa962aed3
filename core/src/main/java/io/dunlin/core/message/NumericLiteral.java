package io.dunlin.core.message;

import java.util.Locale;
import java.util.regex.Pattern;

/** Reads Java's numeric literals (JLS 3.10.1 and 3.10.2). Every exact one is a long. */
final class NumericLiteral {
  private static final String DIGITS = "[0-9](?:[0-9_]*+(?<!_))";
  private static final String HEX_DIGITS = "[0-9a-f](?:[0-9a-f_]*+(?<!_))";

  private static final Pattern EXACT =
      Pattern.compile("(?:0x" + HEX_DIGITS + "|(?:0b)?" + DIGITS + ")l?");
  private static final Pattern APPROXIMATE =
      Pattern.compile(
          "(?:(?:D\\.?|(?:D)?\\.D)(?:e[+-]?D)?|0x(?:H\\.?|(?:H)?\\.H)p[+-]?D)[fd]?"
              .replace("D", DIGITS)
              .replace("H", HEX_DIGITS));

  private NumericLiteral() {}

  /** Where the literal that starts at an index ends, taking in anything stuck to it. */
  static int end(String text, int start) {
    char exponent = text.regionMatches(true, start, "0x", 0, 2) ? 'p' : 'e';
    int at = start + 1;
    for (; at < text.length(); at++) {
      char next = text.charAt(at);
      boolean exponentSign =
          (next == '+' || next == '-') && Character.toLowerCase(text.charAt(at - 1)) == exponent;
      if (!exponentSign && next != '.' && !Character.isJavaIdentifierPart(next)) {
        break;
      }
    }
    return at;
  }

  /**
   * The sign comes with the digits because the least long has no positive counterpart.
   *
   * @throws NumberFormatException if it is not a literal, or is out of range
   */
  static Number parse(String literal, boolean negative) {
    String text = literal.toLowerCase(Locale.ROOT);
    String sign = negative ? "-" : "";
    String plain = text.replace("_", "");
    if (EXACT.matcher(text).matches()) {
      return exact(plain.replace("l", ""), sign);
    }
    if (!APPROXIMATE.matcher(text).matches()) {
      throw new NumberFormatException();
    }
    Number value =
        plain.endsWith("f")
            ? (Number) Float.valueOf(sign + plain)
            : (Number) Double.valueOf(sign + plain);
    if (Double.isInfinite(value.doubleValue())) {
      throw new NumberFormatException();
    }
    return value;
  }

  private static long exact(String digits, String sign) {
    if (!digits.startsWith("0")) {
      return Long.parseLong(sign + digits);
    }
    int radix = digits.startsWith("0x") ? 16 : digits.startsWith("0b") ? 2 : 8;
    long bits = Long.parseUnsignedLong(radix == 8 ? digits : digits.substring(2), radix);
    return sign.isEmpty() ? bits : -bits;
  }
}
