package io.dunlin.fuzz;

import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A fuzzer's input, read as changes to what real nodes write. Bytes made from nothing would never
 * carry the ids and tokens that lead past a handler's first check. Each edit is eight bytes: the
 * type that it applies to, which occurrences, a place (2), an operation and its operand (3).
 */
final class Edits {
  static final int BYTES = 8;
  private static final int MOST_USES = 6;
  private static final long[] EXTREMES = {
    0,
    1,
    2,
    9,
    10,
    64,
    127,
    128,
    255,
    65_535,
    1 << 20,
    1 << 30,
    Integer.MAX_VALUE,
    1L << 32,
    1L << 44,
    WireReader.MAX_OFFSET,
    WireReader.MAX_VARINT
  };

  private record Edit(int type, int first, int stride, int place, int operation, int operand) {
    boolean appliesTo(int occurrence) {
      int since = occurrence - first;
      return since >= 0 && since % stride == 0 && since / stride < MOST_USES;
    }

    byte[] apply(byte[] bytes) {
      if (bytes.length == 0) {
        return bytes;
      }
      int at = place % bytes.length;
      WireWriter value = new WireWriter();
      int replaced =
          switch (operation % 8) {
            case 0 -> value.u8(operand & 0xff).size();
            case 1 -> value.u8((bytes[at] + (operand % 2 == 0 ? 1 : -1)) & 0xff).size();
            case 2 -> operand % 2 == 0 ? bytes.length - at : 1;
            case 3 -> value.i64(operand % 2 == 0 ? Long.MAX_VALUE : -operand).size();
            case 4 -> {
              value.varint(operand);
              yield 0;
            }
            default -> {
              value.varint(EXTREMES[operand % EXTREMES.length]);
              yield varintLength(bytes, at);
            }
          };
      byte[] rest = Arrays.copyOfRange(bytes, Math.min(bytes.length, at + replaced), bytes.length);
      return new WireWriter().raw(bytes, 0, at).raw(value.toByteArray()).raw(rest).toByteArray();
    }
  }

  private final List<Edit> edits = new ArrayList<>();
  private final Map<Integer, Integer> occurrences = new HashMap<>();

  /** A byte that is none of these types stands for one of them. */
  Edits(byte[] input, List<Integer> types) {
    for (ByteBuffer in = ByteBuffer.wrap(input); in.remaining() >= BYTES; ) {
      int type = in.get() & 0xff;
      int which = in.get() & 0xff;
      int place = in.getChar();
      int action = in.getInt();
      edits.add(
          new Edit(
              types.contains(type) ? type : types.get(type % types.size()),
              which % 8 == 7 ? which / 8 : which % 8 / 3,
              1 + which / 16,
              place,
              action >>> 24,
              action & 0xffffff));
    }
  }

  byte[] apply(int type, byte[] original) {
    int occurrence = occurrences.merge(type, 1, Integer::sum) - 1;
    byte[] bytes = original;
    for (Edit edit : edits) {
      if (edit.type == type && edit.appliesTo(occurrence)) {
        bytes = edit.apply(bytes);
      }
    }
    return bytes;
  }

  WireReader apply(int type, WireReader original) {
    return new WireReader(apply(type, original.raw(original.remaining())));
  }

  Set<Integer> typesMet() {
    return occurrences.keySet();
  }

  private static int varintLength(byte[] bytes, int at) {
    int last = at;
    while (last < bytes.length - 1 && bytes[last] < 0) {
      last++;
    }
    return last - at + 1;
  }
}
