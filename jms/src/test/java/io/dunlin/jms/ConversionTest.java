package io.dunlin.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.StreamMessage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tables 3-2 and 3-7, cell by cell, through properties, maps and streams. */
class ConversionTest extends TwoNodes {
  private static final List<String> TYPES =
      List.of("Boolean", "Byte", "Short", "Char", "Int", "Long", "Float", "Double", "String");
  private static final List<Object> VALUES =
      List.of(true, (byte) 7, (short) 7, 'c', 7, 7L, 7f, 7d, "7", new byte[] {7});

  /** A row for each value, and a column for each type to read it as. */
  private static final List<String> TABLE =
      List.of(
          "X.......X",
          ".XX.XX..X",
          "..X.XX..X",
          "...X....X",
          "....XX..X",
          ".....X..X",
          "......XXX",
          ".......XX",
          "XXX.XXXXX",
          ".........");

  @Test
  void eachCellConvertsOrRefuses() throws Exception {
    for (int row = 0; row < VALUES.size(); row++) {
      Object value = VALUES.get(row);
      boolean isProperty = !(value instanceof Character || value instanceof byte[]);
      MapMessage map = out.createMapMessage();
      map.setObject("v", value);
      map.setObjectProperty("v", isProperty ? value : null);
      map = carried(map);
      StreamMessage stream = out.createStreamMessage();
      stream.writeObject(value);
      stream = carried(stream);

      for (int column = 0; column < TYPES.size(); column++) {
        String type = TYPES.get(column);
        boolean allowed = TABLE.get(row).charAt(column) == 'X';
        Object expected = allowed ? converted(value, type) : MessageFormatException.class;
        String cell = value.getClass().getSimpleName() + " as " + type;
        assertThat(read(map, MapMessage.class.getMethod("get" + type, String.class), "v"))
            .as(cell)
            .isEqualTo(expected);
        if (isProperty && !type.equals("Char")) {
          assertThat(
                  read(map, Message.class.getMethod("get" + type + "Property", String.class), "v"))
              .as(cell)
              .isEqualTo(expected);
        }
        stream.reset();
        assertThat(read(stream, StreamMessage.class.getMethod("read" + type)))
            .as(cell)
            .isEqualTo(expected);
        if (!allowed) {
          assertThat(stream.readObject()).as("a failed read stays in place").isEqualTo(value);
        }
      }
    }
  }

  @Test
  void aMissingValueReadsAsValueOfNull() throws JMSException {
    MapMessage map = out.createMapMessage();
    assertThat(map.getBoolean("x")).isFalse();
    assertThat(map.getString("x")).isNull();
    assertThat(map.getBytes("x")).isNull();
    assertThat(outcome(() -> map.getByte("x"))).isEqualTo(NumberFormatException.class);
    assertThat(outcome(() -> map.getLongProperty("x"))).isEqualTo(NumberFormatException.class);
    assertThat(outcome(() -> map.getDouble("x"))).isEqualTo(NullPointerException.class);
    assertThat(outcome(() -> map.getChar("x"))).isEqualTo(NullPointerException.class);
  }

  private static Object converted(Object value, String type) {
    return switch (type) {
      case "String" -> value.toString();
      case "Boolean" -> value.equals(true);
      default -> VALUES.get(TYPES.indexOf(type));
    };
  }

  private static Object read(Message message, Method getter, Object... arguments)
      throws IllegalAccessException {
    try {
      return getter.invoke(message, arguments);
    } catch (InvocationTargetException e) {
      return e.getCause().getClass();
    }
  }
}
