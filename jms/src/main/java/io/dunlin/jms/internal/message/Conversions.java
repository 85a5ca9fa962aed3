package io.dunlin.jms.internal.message;

import jakarta.jms.MessageFormatException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a value written as one type reads as another (tables 3-2 and 3-7). Null reads as each type's
 * {@code valueOf} reads a null string.
 */
final class Conversions {
  private Conversions() {}

  static boolean toBoolean(@Nullable Object value) throws MessageFormatException {
    return value instanceof Boolean truth ? truth : Boolean.parseBoolean(text(value, "boolean"));
  }

  static byte toByte(@Nullable Object value) throws MessageFormatException {
    return value instanceof Byte number ? number : Byte.parseByte(text(value, "byte"));
  }

  static short toShort(@Nullable Object value) throws MessageFormatException {
    return value instanceof Byte || value instanceof Short
        ? ((Number) value).shortValue()
        : Short.parseShort(text(value, "short"));
  }

  static int toInt(@Nullable Object value) throws MessageFormatException {
    return fitsInt(value) && value instanceof Number number
        ? number.intValue()
        : Integer.parseInt(text(value, "int"));
  }

  static long toLong(@Nullable Object value) throws MessageFormatException {
    return (value instanceof Long || fitsInt(value)) && value instanceof Number number
        ? number.longValue()
        : Long.parseLong(text(value, "long"));
  }

  static float toFloat(@Nullable Object value) throws MessageFormatException {
    return value instanceof Float number ? number : Float.parseFloat(text(value, "float"));
  }

  static double toDouble(@Nullable Object value) throws MessageFormatException {
    return value instanceof Float || value instanceof Double
        ? ((Number) value).doubleValue()
        : Double.parseDouble(text(value, "double"));
  }

  static char toChar(@Nullable Object value) throws MessageFormatException {
    if (value == null) {
      throw new NullPointerException("a null value cannot be read as a char");
    }
    if (value instanceof Character character) {
      return character;
    }
    throw refusal(value, "char");
  }

  static @Nullable String toText(@Nullable Object value) throws MessageFormatException {
    if (value instanceof byte[]) {
      throw refusal(value, "String");
    }
    return value == null ? null : value.toString();
  }

  /** Returns the array itself, not a copy. */
  static byte @Nullable [] toBytes(@Nullable Object value) throws MessageFormatException {
    if (value == null || value instanceof byte[]) {
      return (byte[]) value;
    }
    throw refusal(value, "byte[]");
  }

  /** A copy that the application cannot use to change a message. */
  static @Nullable Object copy(@Nullable Object value) {
    return value instanceof byte[] bytes ? bytes.clone() : value;
  }

  static byte[] slice(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    return Arrays.copyOfRange(bytes, offset, offset + length);
  }

  static @Nullable Object checkProperty(@Nullable Object value) throws MessageFormatException {
    if (value == null
        || value instanceof String
        || fitsInt(value)
        || value instanceof Long
        || value instanceof Boolean
        || value instanceof Double
        || value instanceof Float) {
      return value;
    }
    throw new MessageFormatException(
        "cannot store a "
            + value.getClass().getTypeName()
            + " here; use a boolean, a primitive number or a String");
  }

  /** Checks and copies an entry of a map or a stream. */
  static @Nullable Object checkEntry(@Nullable Object value) throws MessageFormatException {
    return value instanceof byte[] || value instanceof Character
        ? copy(value)
        : checkProperty(value);
  }

  private static boolean fitsInt(@Nullable Object value) {
    return value instanceof Integer || value instanceof Short || value instanceof Byte;
  }

  private static @Nullable String text(@Nullable Object value, String wanted)
      throws MessageFormatException {
    if (value == null || value instanceof String) {
      return (String) value;
    }
    throw refusal(value, wanted);
  }

  private static MessageFormatException refusal(Object value, String wanted) {
    return new MessageFormatException(
        "a value of type " + value.getClass().getSimpleName() + " cannot be read as " + wanted);
  }
}
