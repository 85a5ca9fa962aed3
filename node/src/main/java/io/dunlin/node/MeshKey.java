package io.dunlin.node;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.dunlin.node.KeyRing.Role;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;

/** Makes and replaces the secret that a mesh's members share. */
public final class MeshKey {
  /** How far the replacement of a key has come. */
  public enum Step {
    /** Nodes accept a new key, and still use the old. */
    ADDED,
    /** They use the new key, and still accept the old. */
    IN_USE,
    /** The old key is shut out. */
    DONE
  }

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
      throw cannotWrite(file, e);
    }
  }

  /**
   * Takes a key file one step on in replacing its key. Running nodes read their file again when it
   * changes. Nodes that are one step apart stay linked, so copy the file to each before the next.
   */
  public static Step rekey(Path file) {
    KeyRing ring = KeyRing.read(file);
    ring.advance();
    try {
      Path real = file.toRealPath();
      Path draft = real.resolveSibling(real.getFileName() + "." + UUID.randomUUID());
      write(draft, ring);
      try {
        PrivateFiles.copyAccess(real, draft);
        Files.move(draft, real, ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
    return ring.has(Role.OLD) ? Step.IN_USE : ring.has(Role.NEXT) ? Step.ADDED : Step.DONE;
  }

  static void write(Path file) throws IOException {
    write(file, KeyRing.generate());
  }

  /** The key to seal with. */
  static byte[] read(Path file) {
    return KeyRing.read(file).keys().get(0);
  }

  private static void write(Path file, KeyRing ring) throws IOException {
    ByteBuffer text = US_ASCII.encode(ring.text());
    FileChannel channel =
        FileChannel.open(file, Set.of(CREATE_NEW, WRITE), PrivateFiles.mode(file, "rw-------"));
    try (channel) {
      while (text.hasRemaining()) {
        channel.write(text);
      }
      channel.force(true);
    } catch (IOException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  private static DunlinException cannotWrite(Path file, IOException cause) {
    return new DunlinException(
        "cannot write key "
            + Text.quote(file)
            + ": "
            + Text.reason(cause)
            + "; choose another place",
        cause);
  }
}
