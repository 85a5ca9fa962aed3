package io.dunlin.core.coding;

/** Arithmetic in GF(256) with the polynomial 0x11D. Elements are ints from 0 to 255. */
final class Gf256 {
  private static final int POLYNOMIAL = 0x11D;

  /** Powers of 2, twice over, so that a sum of logarithms needs no reduction. */
  private static final byte[] EXP = new byte[2 * 255];

  private static final int[] LOG = new int[256];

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
      for (int i = 0; i < length; i++) {
        target[i] ^= source[i];
      }
    } else if (factor != 0) {
      byte[] table = Products.TABLE;
      int row = (factor & 0xff) << 8;
      for (int i = 0; i < length; i++) {
        target[i] ^= table[row + (source[i] & 0xff)];
      }
    }
  }

  /** Built on first use, which a clean link never reaches. */
  private static final class Products {
    static final byte[] TABLE = new byte[256 * 256];

    static {
      for (int a = 1; a < 256; a++) {
        for (int b = 1; b < 256; b++) {
          TABLE[a << 8 | b] = EXP[LOG[a] + LOG[b]];
        }
      }
    }
  }
}
