package io.dunlin.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The folder {@code DATA-DIR/stores/MESH/NAME}, which one node at a time holds. Beside the journal
 * it has these empty files:
 *
 * <ul>
 *   <li>{@code lock}, locked by the holder;
 *   <li>{@code serve}, in an unnamed store that other nodes may need, even after a crash;
 *   <li>{@code guest}, while the holder only serves it for an absent process;
 *   <li>{@code wanted}, locked by a process that asks such a holder to leave. Without this, each
 *       run of a command beside a long-lived process would leave one more store behind.
 * </ul>
 */
final class Store implements Closeable {
  private static final String FORMAT = "1";
  private static final String LOCK = "lock";
  private static final String SERVE = "serve";
  private static final String GUEST = "guest";
  private static final String WANTED = "wanted";
  private static final Pattern FOLDER_NAME = Pattern.compile("([a-z0-9_-]|%[0-9a-f]{2})+");
  private static final int MAX_UNNAMED = 10_000;
  private static final long GUEST_PATIENCE_NANOS = 3_000_000_000L;
  private static final long GUEST_CHECK_NANOS = 5_000_000;

  private final String name;
  private final Path folder;
  private final HeldLock lock;

  private Store(String name, Path folder, HeldLock lock) {
    this.name = name;
    this.folder = folder;
    this.lock = lock;
  }

  static Store open(Options options) {
    long byNanos = System.nanoTime() + GUEST_PATIENCE_NANOS;
    try {
      return options.name().isPresent()
          ? named(options, options.name().get(), byNanos)
          : firstFree(parent(options), byNanos);
    } catch (IOException e) {
      throw unusable(options.dataDir(), e);
    }
  }

  /** The folders of this mesh's stores, in order of name. */
  static List<Path> folders(Options options) throws IOException {
    List<Path> folders = new ArrayList<>();
    if (Files.isDirectory(parent(options))) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent(options))) {
        for (Path entry : entries) {
          if (FOLDER_NAME.matcher(String.valueOf(entry.getFileName())).matches()
              && Files.exists(entry.resolve("format"))) {
            folders.add(entry);
          }
        }
      }
    }
    Collections.sort(folders);
    return folders;
  }

  static List<String> names(Options options) {
    try {
      return folders(options).stream().map(PrivateFiles::nameOf).toList();
    } catch (IOException e) {
      throw unusable(options.dataDir(), e);
    }
  }

  /** Takes an unnamed store that may be needed, unless someone holds it or waits for it. */
  static @Nullable Store adopt(Path folder) throws IOException {
    if (!Files.exists(folder.resolve(SERVE)) || isWanted(folder)) {
      return null;
    }
    Store store = tryOpen(folder, PrivateFiles.nameOf(folder));
    if (store != null) {
      try {
        Files.write(folder.resolve(GUEST), new byte[0]);
      } catch (IOException e) {
        store.close();
        throw e;
      }
    }
    return store;
  }

  private static Path parent(Options options) {
    return options.dataDir().resolve("stores").resolve(PrivateFiles.fileName(options.mesh()));
  }

  private static Store named(Options options, String name, long byNanos) throws IOException {
    Store store = take(parent(options), name, byNanos);
    if (store == null) {
      throw new DunlinException(
          "a node named "
              + Text.quote(name)
              + " is already running in mesh "
              + Text.quote(options.mesh())
              + " on this machine; stop it, or give another name");
    }
    return store;
  }

  private static Store firstFree(Path stores, long byNanos) throws IOException {
    String prefix = Host.name().concat("-");
    for (int number = 1; number <= MAX_UNNAMED; number++) {
      Store store = take(stores, prefix.concat(Integer.toString(number)), byNanos);
      if (store != null) {
        return store;
      }
    }
    throw new DunlinException(
        MAX_UNNAMED + " unnamed nodes are running; stop some, or give a name");
  }

  private static @Nullable Store take(Path stores, String name, long byNanos) throws IOException {
    Path folder = PrivateFiles.createFolder(stores.resolve(PrivateFiles.fileName(name)));
    Store store = tryOpen(folder, name);
    if (store != null || !Files.exists(folder.resolve(GUEST))) {
      return store;
    }
    try (HeldLock plea = HeldLock.tryAcquire(folder, WANTED)) {
      if (plea == null) {
        return null;
      }
      while (store == null && Files.exists(plea.file()) && System.nanoTime() - byNanos < 0) {
        LockSupport.parkNanos(GUEST_CHECK_NANOS);
        store = tryOpen(folder, name);
      }
      Files.deleteIfExists(plea.file());
      return store;
    }
  }

  private static @Nullable Store tryOpen(Path folder, String name) throws IOException {
    Path format = folder.resolve("format");
    // Before the lock too, so that not even a lock file is added to a store of another version.
    checkFormat(format);
    HeldLock lock = HeldLock.tryAcquire(folder, LOCK);
    if (lock == null) {
      return null;
    }
    try {
      if (Files.notExists(format)) {
        // Whole or absent, even if the power is cut.
        Path draft = folder.resolve("format.new");
        Files.writeString(draft, FORMAT.concat("\n"), CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
        Files.move(draft, format, ATOMIC_MOVE);
      }
      checkFormat(format);
      Files.deleteIfExists(folder.resolve(GUEST));
    } catch (IOException | DunlinException e) {
      lock.close();
      throw e;
    }
    return new Store(name, folder, lock);
  }

  private static void checkFormat(Path file) throws IOException {
    if (Files.notExists(file)) {
      return;
    }
    String format = new String(Files.readAllBytes(file), UTF_8).strip();
    if (!format.equals(FORMAT)) {
      throw new DunlinException(
          "the store "
              + Text.quote(String.valueOf(file.getParent()))
              + " has format "
              + Text.quote(format)
              + ", and this version reads "
              + FORMAT
              + "; upgrade Dunlin, or give another data-dir");
    }
  }

  private static DunlinException unusable(Path folder, IOException e) {
    return new DunlinException(
        "cannot keep a store in "
            + Text.quote(folder)
            + ": "
            + Text.reason(e)
            + "; give a writable folder with free space as data-dir",
        e);
  }

  private static boolean isWanted(Path folder) throws IOException {
    return Files.exists(folder.resolve(WANTED)) && !HeldLock.deleteIfFree(folder, WANTED);
  }

  String name() {
    return name;
  }

  long place() throws IOException {
    return Places.of(folder.resolve("format"));
  }

  Path folder() {
    return folder;
  }

  /** Has others serve this store once its holder has gone. Call it before anything is stored. */
  void markNeeded() {
    Path marker = folder.resolve(SERVE);
    try {
      if (Files.notExists(marker)) {
        Files.write(marker, new byte[0]);
        DiskFile.syncFolder(folder);
      }
      Files.setLastModifiedTime(marker, FileTime.from(Instant.now()));
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  /** Changes whenever a process takes the store for its own. Null if the store is not needed. */
  static @Nullable FileTime markedAt(Path folder) throws IOException {
    try {
      return Files.getLastModifiedTime(folder.resolve(SERVE));
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  void markUnneeded() throws IOException {
    Files.deleteIfExists(folder.resolve(SERVE));
  }

  /** Whether a starting process waits for this store's guest to leave. */
  boolean isWanted() throws IOException {
    return isWanted(folder);
  }

  /** Tells that process to look further. */
  void refuse() throws IOException {
    Files.deleteIfExists(folder.resolve(WANTED));
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      Files.deleteIfExists(folder.resolve(GUEST));
    }
  }
}
