package io.dunlin.core.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A short stand-in for a name: the first 64 bits of the SHA-256 of its UTF-8. */
public final class Fingerprint {
  private Fingerprint() {}

  public static long of(String name) {
    try {
      return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(name.getBytes(UTF_8)))
          .getLong();
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java platform has SHA-256", e);
    }
  }

  public static String hex(String name) {
    return HexFormat.of().toHexDigits(of(name));
  }
}
