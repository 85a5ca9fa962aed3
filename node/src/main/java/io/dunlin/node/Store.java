package io.dunlin.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The folder {@code DATA-DIR/stores/MESH/NAME}, which one node at a time holds. */
final class Store implements Closeable {
  private static final String FORMAT = "1";
  private static final int MAX_UNNAMED = 10_000;

  private final String name;
  private final HeldLock lock;

  private Store(String name, HeldLock lock) {
    this.name = name;
    this.lock = lock;
  }

  static Store open(Options options) {
    Path stores =
        options.dataDir().resolve("stores").resolve(PrivateFiles.fileName(options.mesh()));
    try {
      return options.name().isPresent()
          ? named(stores, options.name().get(), options.mesh())
          : firstFree(stores);
    } catch (IOException e) {
      throw new DunlinException(
          "cannot keep a store in "
              + Text.quote(options.dataDir())
              + ": "
              + Text.reason(e)
              + "; give a writable folder as data-dir",
          e);
    }
  }

  private static Store named(Path stores, String name, String mesh) throws IOException {
    Store store = tryOpen(stores, name);
    if (store == null) {
      throw new DunlinException(
          "a node named "
              + Text.quote(name)
              + " is already running in mesh "
              + Text.quote(mesh)
              + " on this machine; stop it, or give another name");
    }
    return store;
  }

  private static Store firstFree(Path stores) throws IOException {
    String prefix = Host.name().concat("-");
    for (int number = 1; number <= MAX_UNNAMED; number++) {
      Store store = tryOpen(stores, prefix.concat(Integer.toString(number)));
      if (store != null) {
        return store;
      }
    }
    throw new DunlinException(
        MAX_UNNAMED + " unnamed nodes are running; stop some, or give a name");
  }

  private static @Nullable Store tryOpen(Path stores, String name) throws IOException {
    Path folder = PrivateFiles.createFolder(stores.resolve(PrivateFiles.fileName(name)));
    HeldLock lock = HeldLock.tryAcquire(folder, "lock");
    if (lock == null) {
      return null;
    }
    try {
      checkFormat(folder);
    } catch (IOException | DunlinException e) {
      lock.close();
      throw e;
    }
    return new Store(name, lock);
  }

  private static void checkFormat(Path folder) throws IOException {
    Path file = folder.resolve("format");
    if (Files.notExists(file)) {
      // Whole or absent, even if the power is cut.
      Path draft = folder.resolve("format.new");
      Files.writeString(draft, FORMAT.concat("\n"), CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
      Files.move(draft, file, ATOMIC_MOVE);
    }
    String format = new String(Files.readAllBytes(file), UTF_8).strip();
    if (!format.equals(FORMAT)) {
      throw new DunlinException(
          "the store "
              + Text.quote(folder)
              + " has format "
              + Text.quote(format)
              + ", and this version reads "
              + FORMAT
              + "; upgrade Dunlin, or give another data-dir");
    }
  }

  String name() {
    return name;
  }

  Path folder() {
    return Objects.requireNonNull(lock.file().getParent());
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
