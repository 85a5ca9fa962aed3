package io.dunlin.node;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;

/**
 * One node's entry in the list of a mesh's local ports. An entry is an empty file named {@code
 * HOST.LOOPBACK.KEYMARK.ID.PORT}, locked for as long as its node lives; whoever can lock it deletes
 * it.
 *
 * <p>A node registers before it lists, so of two that start together at least one sees the other.
 */
final class Registry implements Closeable {
  private static final int MAX_ATTEMPTS = 100;

  private final Path folder;
  private final String scope;
  private final String keyMark;
  private final int port;
  private final HeldLock entry;

  Registry(Path userFolder, String mesh, byte[] key, String id, int port) throws IOException {
    keyMark = markOf(key);
    this.port = port;
    folder =
        PrivateFiles.createFolder(userFolder.resolve("local").resolve(PrivateFiles.fileName(mesh)));
    scope = String.join(".", Host.name(), Host.loopbackName(), "");
    entry = register(id);
  }

  /** Another node may take a new file for stale before it is locked. Then try a fresh name. */
  private HeldLock register(String id) throws IOException {
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      String name =
          String.join(
              "", scope, keyMark, id, "-", Integer.toString(attempt), ".", Integer.toString(port));
      HeldLock lock = HeldLock.tryAcquire(folder, name);
      if (lock != null) {
        if (Files.exists(lock.file())) {
          return lock;
        }
        lock.close();
      }
    }
    throw new IOException("its files cannot be locked");
  }

  /** The ports of the other live nodes on this 127.0.0.1, and whether each holds our key. */
  Map<Integer, Boolean> otherPorts() throws IOException {
    Map<Integer, Boolean> ports = new TreeMap<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path file : entries) {
        String name = file.getFileName().toString();
        int listed = portOf(name);
        if (listed > 0 && isLive(name) && name.startsWith(scope) && listed != port) {
          ports.put(listed, name.startsWith(keyMark, scope.length()));
        }
      }
    }
    return ports;
  }

  /** Whether a live node on this 127.0.0.1 holds our key, and has an id that starts so. */
  boolean hasIdStarting(String start) {
    String prefix = String.join("", scope, keyMark, start);
    String[] names = folder.toFile().list();
    for (String name : names == null ? new String[0] : names) {
      if (name.startsWith(prefix) && isLive(name)) {
        return true;
      }
    }
    return false;
  }

  private static String markOf(byte[] key) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(key), 0, 4) + ".";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-256", e);
    }
  }

  private static int portOf(String name) {
    try {
      int port = Integer.parseInt(name.substring(name.lastIndexOf('.') + 1));
      return port <= 0xFFFF ? port : 0;
    } catch (NumberFormatException notAnEntry) {
      return 0;
    }
  }

  private boolean isLive(String name) {
    try {
      return !HeldLock.deleteIfFree(folder, name);
    } catch (IOException e) {
      Log.LOG.debug("passing over {} in {}", name, folder, e);
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    try (entry) {
      Files.deleteIfExists(entry.file());
    }
  }
}
