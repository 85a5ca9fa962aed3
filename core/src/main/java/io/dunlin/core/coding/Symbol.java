package io.dunlin.core.coding;

import static io.dunlin.core.coding.BlockCode.OVERHEAD_BYTES;

import io.dunlin.core.wire.MalformedException;
import java.util.Arrays;
import java.util.List;

/**
 * A source with its length in front, or a sum of multiples of such. The length field is kept apart
 * from the body, so that all bodies share their indexes: only then does the JIT use vector code.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Symbol(int lengthField, byte[] body) {
  static Symbol ofSource(byte[] source) {
    BlockCode.checkSourceLength(source.length);
    return new Symbol(source.length, source);
  }

  static Symbol decode(byte[] row) {
    BlockCode.checkSourceLength(row.length - OVERHEAD_BYTES);
    return new Symbol(
        (row[0] & 0xff) << 8 | (row[1] & 0xff),
        Arrays.copyOfRange(row, OVERHEAD_BYTES, row.length));
  }

  /** The sum of each term times its factor. A term whose factor is zero may be absent. */
  static Symbol sum(List<Symbol> terms, byte[] factors) {
    byte[][] bodies = new byte[factors.length][];
    int lengthField = 0;
    int longest = 0;
    for (int i = 0; i < factors.length; i++) {
      int factor = factors[i] & 0xff;
      if (factor != 0) {
        Symbol term = terms.get(i);
        bodies[i] = term.body;
        longest = Math.max(longest, term.body.length);
        lengthField ^=
            Gf256.multiply(term.lengthField >> 8, factor) << 8
                | Gf256.multiply(term.lengthField & 0xff, factor);
      }
    }
    byte[] body = new byte[longest];
    Gf256.combine(body, bodies, factors);
    return new Symbol(lengthField, body);
  }

  byte[] encode() {
    byte[] row = new byte[OVERHEAD_BYTES + body.length];
    row[0] = (byte) (lengthField >> 8);
    row[1] = (byte) lengthField;
    System.arraycopy(body, 0, row, OVERHEAD_BYTES, body.length);
    return row;
  }

  /** The source that this symbol should be. */
  byte[] toSource() {
    if (lengthField > body.length) {
      throw new MalformedException("recovered source longer than its symbol");
    }
    for (int i = lengthField; i < body.length; i++) {
      if (body[i] != 0) {
        throw new MalformedException("recovered source with bytes past its end");
      }
    }
    return lengthField == body.length ? body : Arrays.copyOf(body, lengthField);
  }
}
