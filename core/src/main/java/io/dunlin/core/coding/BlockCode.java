package io.dunlin.core.coding;

import io.dunlin.core.wire.ChannelHeader;
import io.dunlin.core.wire.MalformedException;
import java.util.ArrayList;
import java.util.List;

/**
 * The erasure code: a systematic Cauchy block code over GF(256), with the polynomial 0x11D.
 *
 * <p>A source's symbol is its length as two big-endian bytes, then its bytes, then zeros up to the
 * longest symbol in the row. Repair row r over the first n sources is, byte by byte, the sum for i
 * from 0 to n - 1 of {@code c(r, i) * symbol(i)}, where
 *
 * <pre>c(r, i) = (64 xor i) / ((64 + r) xor i)</pre>
 *
 * <p>The sum 64 + r is of integers, and the division is the field's. That is a Cauchy matrix with
 * its columns scaled so that row 0 is plain XOR. Any k distinct rows over the same n sources
 * recover any k of them. Rows over different prefixes combine too, but without that guarantee.
 */
public final class BlockCode {
  public static final int MAX_SOURCES = ChannelHeader.MAX_BLOCK_SOURCES;
  public static final int MAX_ROWS = ChannelHeader.MAX_ROWS;

  /** How much longer a repair row is than its longest source. */
  public static final int OVERHEAD_BYTES = 2;

  private static final int MAX_SOURCE_BYTES = 0xffff;

  private BlockCode() {}

  /** A repair row over the first {@code count} sources of a block, which may still be open. */
  public static byte[] repair(List<byte[]> sources, int count, int row) {
    checkRow(row, count);
    if (count > sources.size()) {
      throw new MalformedException("repair row over more sources than the block has");
    }
    byte[] factors = new byte[count];
    List<Symbol> terms = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      terms.add(Symbol.ofSource(sources.get(i)));
      factors[i] = coefficient(row, i);
    }
    return Symbol.sum(terms, factors).encode();
  }

  static byte coefficient(int row, int index) {
    return (byte) Gf256.divide(MAX_SOURCES ^ index, (MAX_SOURCES + row) ^ index);
  }

  static void checkRow(int row, int count) {
    if (row < 0 || row >= MAX_ROWS || count < 1 || count > MAX_SOURCES) {
      throw new MalformedException("repair row or source count out of range");
    }
  }

  static void checkSourceLength(int length) {
    if (length < 0 || length > MAX_SOURCE_BYTES) {
      throw new MalformedException("symbol of impossible length");
    }
  }
}
