package io.dunlin.core.coding;

import static io.dunlin.core.coding.BlockCode.OVERHEAD_BYTES;

import io.dunlin.core.wire.MalformedException;
import java.util.Arrays;
import java.util.List;

/**
 * A sum of multiples of sources, each with its length in front. The length field is kept apart from
 * the body, so that body and sources share their indexes: only then does the JIT use vector code.
 */
final class Symbol {
  private int lengthField;
  private byte[] body;
  private int bodyLength;

  /** The sum of each source times its factor. A source whose factor is zero may be absent. */
  Symbol(List<byte[]> sources, byte[] factors, int count) {
    for (int i = 0; i < count; i++) {
      if (factors[i] != 0) {
        int length = sources.get(i).length;
        BlockCode.checkSourceLength(length);
        bodyLength = Math.max(bodyLength, length);
        lengthField ^= multiplyField(length, factors[i] & 0xff);
      }
    }
    body = new byte[bodyLength + OVERHEAD_BYTES];
    Gf256.combine(body, sources, factors, count);
  }

  /** Takes over the array. */
  Symbol(byte[] encoded) {
    lengthField = (encoded[0] & 0xff) << 8 | (encoded[1] & 0xff);
    body = encoded;
    bodyLength = encoded.length - OVERHEAD_BYTES;
    System.arraycopy(encoded, OVERHEAD_BYTES, body, 0, bodyLength);
  }

  void addSource(byte[] source, int factor) {
    add(source.length, source, source.length, factor);
  }

  void add(Symbol other, int factor) {
    add(other.lengthField, other.body, other.bodyLength, factor);
  }

  /** Gives up the array, so this is the symbol's last use. */
  byte[] encode() {
    System.arraycopy(body, 0, body, OVERHEAD_BYTES, bodyLength);
    body[0] = (byte) (lengthField >> 8);
    body[1] = (byte) lengthField;
    return body;
  }

  /** The source of which this symbol is the given multiple. */
  byte[] toSource(int factor) {
    int inverse = Gf256.divide(1, factor);
    int length = multiplyField(lengthField, inverse);
    if (length > bodyLength) {
      throw new MalformedException("recovered source longer than its symbol");
    }
    for (int i = length; i < bodyLength; i++) {
      if (body[i] != 0) {
        throw new MalformedException("recovered source with bytes past its end");
      }
    }
    byte[] source = new byte[length];
    Gf256.multiplyAdd(source, body, length, inverse);
    return source;
  }

  private void add(int otherField, byte[] otherBody, int otherLength, int factor) {
    if (otherLength > bodyLength) {
      byte[] longer = Arrays.copyOf(body, otherLength + OVERHEAD_BYTES);
      Arrays.fill(longer, bodyLength, bodyLength + OVERHEAD_BYTES, (byte) 0);
      body = longer;
      bodyLength = otherLength;
    }
    lengthField ^= multiplyField(otherField, factor);
    Gf256.multiplyAdd(body, otherBody, otherLength, factor);
  }

  private static int multiplyField(int field, int factor) {
    return Gf256.multiply(field >> 8, factor) << 8 | Gf256.multiply(field & 0xff, factor);
  }
}
