package io.dunlin.core.coding;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Arithmetic in GF(256) with the polynomial 0x11D. Elements are ints from 0 to 255. */
final class Gf256 {
  private static final int POLYNOMIAL = 0x11D;

  /** Powers of 2, twice over, so that a sum of logarithms needs no reduction. */
  private static final byte[] EXP = new byte[2 * 255];

  private static final int[] LOG = new int[256];

  /** Filled per factor on first use; all at once would take some 10 ms in a cold JVM. */
  private static final @Nullable Products[] PRODUCTS = new Products[256];

  static {
    int power = 1;
    for (int i = 0; i < 255; i++) {
      EXP[i] = (byte) power;
      EXP[i + 255] = (byte) power;
      LOG[power] = i;
      power = power < 0x80 ? power << 1 : (power << 1) ^ POLYNOMIAL;
    }
  }

  private Gf256() {}

  static int multiply(int a, int b) {
    return a == 0 || b == 0 ? 0 : EXP[LOG[a] + LOG[b]] & 0xff;
  }

  /** The divisor is not zero. */
  static int divide(int a, int b) {
    return a == 0 ? 0 : EXP[LOG[a] + 255 - LOG[b]] & 0xff;
  }

  /** Adds {@code factor * source[i]} to {@code target[i]}, for each i below the length. */
  static void multiplyAdd(byte[] target, byte[] source, int length, int factor) {
    if (factor == 1) {
      add(target, source, length);
    } else if (factor != 0) {
      byte[] table = productsOf(factor);
      for (int i = 0; i < length; i++) {
        target[i] ^= table[source[i] & 0xff];
      }
    }
  }

  /**
   * Fills a zeroed target with the sum of each source times its factor; a source whose factor is
   * zero is not touched. This is Horner's rule over the factors' bits. It needs only XOR passes,
   * which the JIT turns into vector code, and so beats one {@link #multiplyAdd} per source.
   */
  static void combine(byte[] target, byte[][] sources, byte[] factors) {
    boolean started = false;
    for (int bit = 0x80; bit != 0; bit >>= 1) {
      if (started) {
        timesTwo(target);
      }
      byte[] held = null;
      for (int i = 0; i < factors.length; i++) {
        if ((factors[i] & bit) != 0) {
          byte[] source = sources[i];
          started = true;
          if (held == null) {
            held = source;
          } else if (held.length == source.length) {
            addBoth(target, held, source);
            held = null;
          } else {
            add(target, held, held.length);
            held = source;
          }
        }
      }
      if (held != null) {
        add(target, held, held.length);
      }
    }
  }

  private static void add(byte[] target, byte[] source, int length) {
    for (int i = 0; i < length; i++) {
      target[i] ^= source[i];
    }
  }

  /** One pass for two sources. With more, the JIT would no longer use vector code. */
  private static void addBoth(byte[] target, byte[] first, byte[] second) {
    for (int i = 0; i < first.length; i++) {
      target[i] = (byte) (target[i] ^ first[i] ^ second[i]);
    }
  }

  private static void timesTwo(byte[] elements) {
    ByteBuffer words = ByteBuffer.wrap(elements).order(ByteOrder.LITTLE_ENDIAN);
    int whole = elements.length & -Long.BYTES;
    for (int i = 0; i < whole; i += Long.BYTES) {
      long word = words.getLong(i);
      long carries = word & 0x8080808080808080L;
      words.putLong(i, ((word ^ carries) << 1) ^ ((carries >>> 7) * (POLYNOMIAL & 0xff)));
    }
    for (int i = whole; i < elements.length; i++) {
      elements[i] = (byte) multiply(elements[i] & 0xff, 2);
    }
  }

  private static byte[] productsOf(int factor) {
    Products products = PRODUCTS[factor];
    if (products == null) {
      byte[] table = new byte[256];
      for (int element = 1; element < 256; element++) {
        table[element] = (byte) multiply(factor, element);
      }
      products = new Products(table);
      PRODUCTS[factor] = products;
    }
    return products.table;
  }

  /** The final field lets threads race to fill {@link #PRODUCTS}: none can see half a table. */
  private static final class Products {
    final byte[] table;

    Products(byte[] table) {
      this.table = table;
    }
  }
}
