package io.dunlin.node;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.dunlin.core.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * The secret that a mesh's members share. Its file is one line: {@code dunlin-key-1:}, then 32
 * bytes and their CRC-32 in hexadecimal. Letter case, spacing and lines that start with {@code #}
 * do not matter, and the checksum tells a damaged copy from another key.
 */
public final class MeshKey {
  private static final String PREFIX = "dunlin-key-1:";
  private static final int MAX_FILE_BYTES = 16 << 10;

  private MeshKey() {}

  /**
   * Writes a new key that only its owner can read.
   *
   * @throws DunlinException if the file exists, which is then left as it was, or cannot be written
   */
  public static void generate(Path file) {
    try {
      write(file);
    } catch (FileAlreadyExistsException e) {
      throw new DunlinException(
          Text.quote(file) + " already exists, and a key is never overwritten; choose another name",
          e);
    } catch (IOException e) {
      throw new DunlinException(
          "cannot write key " + Text.quote(file) + ": " + Text.reason(e) + "; choose another place",
          e);
    }
  }

  static void write(Path file) throws IOException {
    byte[] key = new byte[Engine.KEY_BYTES];
    new SecureRandom().nextBytes(key);
    ByteBuffer line = US_ASCII.encode(format(key).concat("\n"));
    FileChannel channel =
        FileChannel.open(file, Set.of(CREATE_NEW, WRITE), PrivateFiles.mode(file, "rw-------"));
    try (channel) {
      while (line.hasRemaining()) {
        channel.write(line);
      }
      channel.force(true);
    } catch (IOException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  static byte[] read(Path file) {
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
    String line = text.toString().toLowerCase(Locale.ROOT);
    if (!line.startsWith(PREFIX)) {
      throw new UsageException(
          "key-file "
              + Text.quote(file)
              + " is not a Dunlin key, which starts with "
              + PREFIX
              + "; make one with 'dunlin keygen'");
    }
    try {
      byte[] bytes = HexFormat.of().parseHex(line, PREFIX.length(), line.length());
      byte[] key = Arrays.copyOf(bytes, Engine.KEY_BYTES);
      if (format(key).equals(line)) {
        return key;
      }
    } catch (IllegalArgumentException e) {
      throw damaged(file);
    }
    throw damaged(file);
  }

  private static UsageException damaged(Path file) {
    return new UsageException(
        "key-file " + Text.quote(file) + " is damaged or cut short; copy the key again");
  }

  private static String format(byte[] key) {
    CRC32 checksum = new CRC32();
    checksum.update(key);
    HexFormat hex = HexFormat.of();
    return PREFIX.concat(hex.formatHex(key)).concat(hex.toHexDigits((int) checksum.getValue()));
  }
}
