package io.dunlin.node;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder through which one user's nodes on one machine share a key and find each other. */
final class UserFolder {
  private UserFolder() {}

  /** The state folder, whatever data-dir says; but data-dir if the state folder is unusable. */
  static Path locate(Options options) {
    try {
      return writable(options.stateHome());
    } catch (IOException e) {
      try {
        return writable(options.dataDir());
      } catch (IOException again) {
        throw new DunlinException(
            "cannot write to "
                + Text.quote(options.dataDir())
                + ": "
                + Text.reason(again)
                + "; give a writable folder as XDG_STATE_HOME or data-dir",
            again);
      }
    }
  }

  private static Path writable(Path folder) throws IOException {
    if (!Files.isWritable(PrivateFiles.createFolder(folder))) {
      throw new AccessDeniedException(folder.toString());
    }
    return folder;
  }

  /** The key of nodes that have no key-file. The first of them makes it. */
  static byte[] key(Path folder) {
    Path file = folder.resolve("local.key");
    try {
      if (Files.notExists(file)) {
        create(folder, file);
      }
      return MeshKey.read(file);
    } catch (IOException e) {
      throw new DunlinException(
          "cannot write " + Text.quote(file) + ": " + Text.reason(e) + "; give a key-file", e);
    } catch (UsageException e) {
      throw new DunlinException(
          "this user's key "
              + Text.quote(file)
              + " is unreadable or damaged; delete it, and a new one will be made",
          e);
    }
  }

  /** Writers take turns, and a reader sees the key whole or not at all. */
  private static synchronized void create(Path folder, Path file) throws IOException {
    try (FileChannel turn = FileChannel.open(folder.resolve("local.key.lock"), CREATE, WRITE)) {
      turn.lock();
      if (Files.notExists(file)) {
        Path draft = folder.resolve("local.key.new");
        Files.deleteIfExists(draft);
        MeshKey.write(draft);
        Files.move(draft, file, ATOMIC_MOVE);
      }
    }
  }
}
