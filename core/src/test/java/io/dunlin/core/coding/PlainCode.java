package io.dunlin.core.coding;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The code as {@link BlockCode} documents it, written slowly and with nothing shared. */
final class PlainCode {
  private PlainCode() {}

  static byte[] repair(List<byte[]> sources, int count, int row) {
    int longest = sources.stream().limit(count).mapToInt(s -> s.length).max().orElseThrow();
    int[] coefficients = coefficients(row, count);
    byte[] sum = new byte[longest + 2];
    for (int i = 0; i < count; i++) {
      byte[] source = sources.get(i);
      ByteBuffer symbol =
          ByteBuffer.allocate(sum.length).putShort((short) source.length).put(source);
      for (int at = 0; at < sum.length; at++) {
        sum[at] ^= (byte) multiply(coefficients[i], symbol.get(at) & 0xff);
      }
    }
    return sum;
  }

  static int[] coefficients(int row, int count) {
    int[] coefficients = new int[64];
    for (int i = 0; i < count; i++) {
      while (multiply(coefficients[i], (64 + row) ^ i) != (64 ^ i)) {
        coefficients[i]++;
      }
    }
    return coefficients;
  }

  static int[] unit(int index) {
    int[] vector = new int[64];
    vector[index] = 1;
    return vector;
  }

  private static int multiply(int a, int b) {
    int product = 0;
    for (; b != 0; b >>= 1, a = a < 0x80 ? a << 1 : (a << 1) ^ 0x11D) {
      product ^= (b & 1) * a;
    }
    return product;
  }

  /** Everything that follows from the vectors added so far. */
  static final class Span {
    private final List<int[]> basis = new ArrayList<>();

    void add(int[] vector) {
      int[] rest = reduce(vector);
      if (lead(rest) >= 0) {
        basis.add(rest);
      }
    }

    boolean contains(int[] vector) {
      return lead(reduce(vector)) < 0;
    }

    int rank() {
      return basis.size();
    }

    private int[] reduce(int[] vector) {
      int[] rest = vector.clone();
      for (int[] known : basis) {
        int lead = lead(known);
        int factor = rest[lead];
        for (int i = 0; factor != 0 && i < rest.length; i++) {
          rest[i] = multiply(rest[i], known[lead]) ^ multiply(known[i], factor);
        }
      }
      return rest;
    }

    private static int lead(int[] vector) {
      for (int i = 0; i < vector.length; i++) {
        if (vector[i] != 0) {
          return i;
        }
      }
      return -1;
    }
  }
}
