package io.dunlin.node;

import io.dunlin.core.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * What a key file holds. Each line is a prefix, then 32 bytes and their CRC-32 in hexadecimal.
 * Letter case, spacing and comments do not matter, and the checksum tells a damaged copy from
 * another key.
 */
final class KeyRing {
  private static final int MAX_FILE_BYTES = 16 << 10;

  /** A node seals with the current key, and opens with any. */
  enum Role {
    CURRENT("dunlin-key-1:"),
    NEXT("dunlin-next-key-1:"),
    OLD("dunlin-old-key-1:");

    private final String prefix;

    Role(String prefix) {
      this.prefix = prefix;
    }
  }

  private final Map<Role, byte[]> keys = new EnumMap<>(Role.class);

  private KeyRing() {}

  static KeyRing generate() {
    KeyRing ring = new KeyRing();
    ring.keys.put(Role.CURRENT, freshKey());
    return ring;
  }

  static KeyRing read(Path file) {
    String text = significantText(file);
    if (!text.startsWith("dunlin-")) {
      throw new UsageException(
          "key-file "
              + Text.quote(file)
              + " is not a Dunlin key, which starts with "
              + Role.CURRENT.prefix
              + "; make one with 'dunlin keygen'");
    }
    KeyRing ring = new KeyRing();
    for (String line : text.split("(?=dunlin-)", -1)) {
      if (!ring.add(line)) {
        throw damaged(file);
      }
    }
    if (!ring.has(Role.CURRENT)) {
      throw damaged(file);
    }
    return ring;
  }

  boolean has(Role role) {
    return keys.containsKey(role);
  }

  /** The one to seal with first. */
  List<byte[]> keys() {
    return List.copyOf(keys.values());
  }

  /** Takes a replacement one step on: a next key is added, then used, and then the old one goes. */
  void advance() {
    if (keys.remove(Role.OLD) != null) {
      return;
    }
    byte[] next = keys.remove(Role.NEXT);
    if (next == null) {
      keys.put(Role.NEXT, freshKey());
    } else {
      keys.put(Role.OLD, keys().get(0));
      keys.put(Role.CURRENT, next);
    }
  }

  String text() {
    StringBuilder text = new StringBuilder();
    keys.forEach((role, key) -> text.append(format(role, key)).append('\n'));
    return text.toString();
  }

  /** Says whether the line is whole, and the only one of its kind. */
  private boolean add(String line) {
    for (Role role : Role.values()) {
      int end = role.prefix.length() + 2 * Engine.KEY_BYTES;
      if (line.startsWith(role.prefix) && line.length() > end) {
        try {
          byte[] key = HexFormat.of().parseHex(line, role.prefix.length(), end);
          return keys.put(role, key) == null && format(role, key).equals(line);
        } catch (IllegalArgumentException e) {
          return false;
        }
      }
    }
    return false;
  }

  private static byte[] freshKey() {
    byte[] key = new byte[Engine.KEY_BYTES];
    new SecureRandom().nextBytes(key);
    return key;
  }

  private static String significantText(Path file) {
    StringBuilder text = new StringBuilder();
    try (InputStream in = Files.newInputStream(file)) {
      // Only printable ASCII can be part of a key, which disposes of marks and odd spaces.
      boolean comment = false;
      for (byte b : in.readNBytes(MAX_FILE_BYTES)) {
        comment = b == '#' || (comment && b != '\n' && b != '\r');
        if (!comment && b > ' ') {
          text.append((char) b);
        }
      }
    } catch (IOException e) {
      throw new UsageException(
          "cannot read key-file "
              + Text.quote(file)
              + ": "
              + Text.reason(e)
              + "; copy the mesh's key there, or make one with 'dunlin keygen'",
          e);
    }
    return text.toString().toLowerCase(Locale.ROOT);
  }

  private static UsageException damaged(Path file) {
    return new UsageException(
        "key-file " + Text.quote(file) + " is damaged or cut short; copy the key again");
  }

  private static String format(Role role, byte[] key) {
    CRC32 checksum = new CRC32();
    checksum.update(key);
    HexFormat hex = HexFormat.of();
    return role.prefix
        .concat(hex.formatHex(key))
        .concat(hex.toHexDigits((int) checksum.getValue()));
  }
}
