package io.dunlin.core.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.core.wire.MalformedException;
import java.util.Arrays;
import java.util.Collection;

/**
 * An immutable Bloom filter of a publisher's topics, which rides in its route query. It may claim a
 * match that is not there, but never misses one. Another salt gives other false matches.
 *
 * <p><b>Format.</b> One byte of salt, then n bytes of bits, with n from 0 to 127. Bit b is {@code 1
 * << (b % 8)} in byte {@code b / 8} of those. With n = 0 nothing matches. A writer chooses n
 * freely; this one takes 12 bits per distinct key, and at least 4 bytes.
 *
 * <p><b>Keys.</b> A topic adds its whole name, and each prefix that ends in a slash: {@code a/b/c}
 * adds {@code a/}, {@code a/b/} and {@code a/b/c}.
 *
 * <p><b>A key's bits.</b> In unsigned 64-bit arithmetic, take FNV-1a over the salt byte and then
 * the key in UTF-8: start with {@code h = 0xcbf29ce484222325}, and for each byte do {@code h = (h ^
 * byte) * 0x100000001b3}. Mix it: {@code h ^= h >> 32; h *= 0x9e3779b97f4a7c15; h ^= h >> 32}. Each
 * of the four 16-bit quarters q of h then names bit {@code (q * 8n) >> 16}. A key is present if all
 * four are set.
 *
 * <p><b>Matching.</b> A pattern with no wildcard may match if it is present as a key, and one that
 * starts with a wildcard if n is not 0. Any other may match if its text before the first wildcard
 * is present or, where that wildcard is {@code #}, the same text without its last slash.
 */
final class TopicFilter {
  private static final int MAX_ENCODED_BYTES = 128;
  private static final int LEAST_BIT_BYTES = 4;
  private static final int BITS_PER_KEY = 12;

  private final byte[] encoded;

  private TopicFilter(byte[] encoded) {
    this.encoded = encoded;
  }

  /** Only the salt's low byte counts. */
  static TopicFilter of(Collection<String> topics, int salt) {
    long[] hashes = distinctKeyHashes(topics, (byte) salt);
    long wanted = Math.max(LEAST_BIT_BYTES, ((long) hashes.length * BITS_PER_KEY + 7) / 8);
    byte[] encoded = new byte[topics.isEmpty() ? 1 : (int) Math.min(1 + wanted, MAX_ENCODED_BYTES)];
    encoded[0] = (byte) salt;
    for (long hash : hashes) {
      for (int quarter = 0; quarter < 4; quarter++) {
        int bit = bitOf(hash, quarter, encoded);
        encoded[1 + bit / 8] |= (byte) (1 << (bit % 8));
      }
    }
    return new TopicFilter(encoded);
  }

  static TopicFilter decode(byte[] encoded) {
    if (encoded.length == 0 || encoded.length > MAX_ENCODED_BYTES) {
      throw new MalformedException("topic filter of impossible length");
    }
    return new TopicFilter(encoded.clone());
  }

  byte[] encode() {
    return encoded.clone();
  }

  /** False only if the pattern matches none of the topics. */
  boolean mayMatch(String pattern) {
    if (encoded.length == 1) {
      return false;
    }
    byte[] text = pattern.getBytes(UTF_8);
    for (int i = 0; i < text.length; i++) {
      if (text[i] == '+' || text[i] == '#') {
        return i == 0 || hasKey(text, i) || (text[i] == '#' && hasKey(text, i - 1));
      }
    }
    return hasKey(text, text.length);
  }

  private boolean hasKey(byte[] text, int length) {
    long hash = hash(encoded[0], text, length);
    for (int quarter = 0; quarter < 4; quarter++) {
      int bit = bitOf(hash, quarter, encoded);
      if ((encoded[1 + bit / 8] & (1 << (bit % 8))) == 0) {
        return false;
      }
    }
    return true;
  }

  private static long[] distinctKeyHashes(Collection<String> topics, byte salt) {
    long[] hashes = new long[8];
    int count = 0;
    for (String topic : topics) {
      byte[] text = topic.getBytes(UTF_8);
      for (int length = 1; length <= text.length; length++) {
        if (length == text.length || text[length - 1] == '/') {
          if (count == hashes.length) {
            hashes = Arrays.copyOf(hashes, 2 * count);
          }
          hashes[count++] = hash(salt, text, length);
        }
      }
    }
    Arrays.sort(hashes, 0, count);
    int distinct = 0;
    for (int i = 0; i < count; i++) {
      if (distinct == 0 || hashes[i] != hashes[distinct - 1]) {
        hashes[distinct++] = hashes[i];
      }
    }
    return Arrays.copyOf(hashes, distinct);
  }

  private static long hash(byte salt, byte[] text, int length) {
    long hash = fnvStep(0xcbf29ce484222325L, salt);
    for (int i = 0; i < length; i++) {
      hash = fnvStep(hash, text[i]);
    }
    // FNV alone leaves the top bits alike for names that differ only in their last character.
    hash = (hash ^ (hash >>> 32)) * 0x9e3779b97f4a7c15L;
    return hash ^ (hash >>> 32);
  }

  private static long fnvStep(long hash, byte next) {
    return (hash ^ (next & 0xff)) * 0x100000001b3L;
  }

  private static int bitOf(long hash, int quarter, byte[] encoded) {
    return ((int) ((hash >>> (16 * quarter)) & 0xffff) * 8 * (encoded.length - 1)) >>> 16;
  }
}
