package io.dunlin.core.survey;

import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Encodes reports from their records' declarations, since they have many fields and are seldom
 * sent. A record is a blob of its components, so a reader passes over any that were added later.
 */
final class RecordCodec {
  private RecordCodec() {}

  static byte[] encode(Record record) {
    WireWriter out = new WireWriter();
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      try {
        write(out, Objects.requireNonNull(component.getAccessor().invoke(record)));
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("a report's records must be public", e);
      }
    }
    return out.toByteArray();
  }

  static <R> R decode(Class<R> type, WireReader in) {
    RecordComponent[] components = type.getRecordComponents();
    Object[] values = new Object[components.length];
    Arrays.setAll(values, i -> read(components[i].getGenericType(), in));
    Class<?>[] types =
        Arrays.stream(components).map(RecordComponent::getType).toArray(Class[]::new);
    try {
      return type.getConstructor(types).newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("a report's records must be public, and check nothing", e);
    }
  }

  private static void write(WireWriter out, Object value) {
    if (value instanceof Record record) {
      out.blob(encode(record));
    } else if (value instanceof List<?> list) {
      out.varint(list.size());
      list.forEach(item -> write(out, item));
    } else if (value instanceof Boolean truth) {
      out.u8(truth ? 1 : 0);
    } else if (value instanceof Double number) {
      out.i32(Float.floatToIntBits(number.floatValue()));
    } else if (value instanceof Number number) {
      out.varint(Math.max(0, Math.min(WireReader.MAX_VARINT, number.longValue())));
    } else {
      out.string(value instanceof Enum<?> choice ? choice.name() : (String) value);
    }
  }

  private static Object read(Type type, WireReader in) {
    if (type instanceof ParameterizedType list) {
      List<Object> items = new ArrayList<>();
      for (int left = in.count(); left > 0; left--) {
        items.add(read(list.getActualTypeArguments()[0], in));
      }
      return List.copyOf(items);
    }
    Class<?> kind = (Class<?>) type;
    if (kind.isRecord()) {
      return decode(kind, in.slice(in.count()));
    } else if (kind == boolean.class) {
      return in.u8() != 0;
    } else if (kind == double.class) {
      float number = Float.intBitsToFloat(in.i32());
      return Float.isFinite(number) ? Math.round(number * 1e4) / 1e4 : 0.0;
    } else if (kind == int.class) {
      return in.varint(Integer.MAX_VALUE);
    } else if (kind == long.class) {
      return in.varint();
    }
    String text = in.string();
    return kind.isEnum() ? constant(kind, text) : text;
  }

  private static Object constant(Class<?> kind, String name) {
    return Arrays.stream(kind.getEnumConstants())
        .filter(choice -> ((Enum<?>) choice).name().equals(name))
        .findFirst()
        .orElseThrow(() -> new MalformedException("unknown constant"));
  }
}
