package io.dunlin.core.link;

import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Key derivation by RFC 5869, with HMAC-SHA256. */
final class Hkdf {
  private static final String HMAC = "HmacSHA256";
  private static final int HASH_BYTES = 32;

  private Hkdf() {}

  static byte[] derive(byte[] salt, byte[] inputKey, byte[] info, int length) {
    if (length < 0 || length > 255 * HASH_BYTES) {
      throw new IllegalArgumentException("HKDF cannot derive " + length + " bytes");
    }
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(salt.length == 0 ? new byte[HASH_BYTES] : salt, HMAC));
      mac.init(new SecretKeySpec(mac.doFinal(inputKey), HMAC));
      byte[] output = new byte[length];
      byte[] block = {};
      for (int at = 0; at < length; at += HASH_BYTES) {
        mac.update(block);
        mac.update(info);
        mac.update((byte) (at / HASH_BYTES + 1));
        block = mac.doFinal();
        System.arraycopy(block, 0, output, at, Math.min(HASH_BYTES, length - at));
      }
      return output;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java runtime lacks " + HMAC, e);
    }
  }
}
