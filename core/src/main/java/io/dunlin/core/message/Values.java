package io.dunlin.core.message;

import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Typed values: null, a boxed primitive, a string or a byte array; and maps and lists of them. */
public final class Values {
  private static final int NULL = 0;
  private static final int FALSE = 1;
  private static final int TRUE = 2;
  private static final int BYTE = 3;
  private static final int SHORT = 4;
  private static final int CHAR = 5;
  private static final int INT = 6;
  private static final int SMALL_LONG = 7;
  private static final int LONG = 8;
  private static final int FLOAT = 9;
  private static final int DOUBLE = 10;
  private static final int STRING = 11;
  private static final int BYTES = 12;

  private Values() {}

  /** Writes one value, or throws {@link IllegalArgumentException} if its type has no encoding. */
  public static void write(WireWriter out, @Nullable Object value) {
    if (value == null) {
      out.u8(NULL);
    } else if (value instanceof String text) {
      out.u8(STRING).string(text);
    } else if (value instanceof Integer number) {
      out.u8(INT).varint(zigzag(number));
    } else if (value instanceof Long number) {
      if (Long.compareUnsigned(zigzag(number), WireReader.MAX_VARINT) <= 0) {
        out.u8(SMALL_LONG).varint(zigzag(number));
      } else {
        out.u8(LONG).i64(number);
      }
    } else if (value instanceof Boolean truth) {
      out.u8(truth ? TRUE : FALSE);
    } else if (value instanceof Double number) {
      out.u8(DOUBLE).i64(Double.doubleToRawLongBits(number));
    } else if (value instanceof Float number) {
      out.u8(FLOAT).i32(Float.floatToRawIntBits(number));
    } else if (value instanceof Byte number) {
      out.u8(BYTE).u8(number);
    } else if (value instanceof Short number) {
      out.u8(SHORT).u16(number);
    } else if (value instanceof Character character) {
      out.u8(CHAR).u16(character);
    } else if (value instanceof byte[] bytes) {
      out.u8(BYTES).blob(bytes);
    } else {
      throw new IllegalArgumentException(
          "a message cannot hold a "
              + value.getClass().getName()
              + "; use a primitive, a String or a byte[]");
    }
  }

  public static @Nullable Object read(WireReader in) {
    return switch (in.u8()) {
      case NULL -> null;
      case FALSE -> false;
      case TRUE -> true;
      case BYTE -> Byte.valueOf((byte) in.u8());
      case SHORT -> Short.valueOf((short) in.u16());
      case CHAR -> Character.valueOf((char) in.u16());
      case INT -> Integer.valueOf(readInt(in));
      case SMALL_LONG -> Long.valueOf(unzigzag(in.varint()));
      case LONG -> Long.valueOf(in.i64());
      case FLOAT -> Float.valueOf(Float.intBitsToFloat(in.i32()));
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(in.i64()));
      case STRING -> in.string();
      case BYTES -> in.blob();
      default -> throw new MalformedException("unknown type of value");
    };
  }

  public static void writeMap(WireWriter out, Map<String, ? extends @Nullable Object> map) {
    out.varint(map.size());
    map.forEach((name, value) -> write(out.string(name), value));
  }

  /** Returns a new map, in the sender's order, which the caller may change. */
  public static Map<String, @Nullable Object> readMap(WireReader in) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (int left = in.count(); left > 0; left--) {
      map.put(in.string(), read(in));
    }
    return map;
  }

  public static void writeList(WireWriter out, List<? extends @Nullable Object> values) {
    out.varint(values.size());
    values.forEach(value -> write(out, value));
  }

  /** Returns a new list, which the caller may change. */
  public static List<@Nullable Object> readList(WireReader in) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      values.add(read(in));
    }
    return values;
  }

  /** Checks one value and passes over it, without building its string or array. */
  static void skip(WireReader in) {
    int type = in.remaining() > 0 ? in.array()[in.position()] : NULL;
    if (type == STRING || type == BYTES) {
      in.skip(1);
      in.skip(in.count());
    } else {
      read(in);
    }
  }

  private static int readInt(WireReader in) {
    long value = unzigzag(in.varint());
    if (value != (int) value) {
      throw new MalformedException("int out of range");
    }
    return (int) value;
  }

  private static long zigzag(long value) {
    return (value << 1) ^ (value >> 63);
  }

  private static long unzigzag(long value) {
    return (value >>> 1) ^ -(value & 1);
  }
}
