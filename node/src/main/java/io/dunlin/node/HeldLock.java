package io.dunlin.node;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An exclusive lock on a file, which the system frees when its process dies. POSIX drops a
 * process's lock when it closes any channel on that file, so a file that this JVM has locked is
 * never opened a second time.
 */
final class HeldLock implements Closeable {
  /** By real path. It also guards every operation here. */
  private static final Map<Path, HeldLock> HELD = new HashMap<>();

  /** Channels on files locked by a copy of this class in another class loader: unsafe to close. */
  private static final Map<Path, FileChannel> KEPT_OPEN = new HashMap<>();

  private final Path file;
  private final FileChannel channel;

  private HeldLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Locks a file, which is created if need be, or returns null if someone holds it. */
  static @Nullable HeldLock tryAcquire(Path folder, String name) throws IOException {
    return tryLock(folder.toRealPath().resolve(name), false);
  }

  /**
   * Deletes a file unless someone holds it, and returns whether it is gone. The test takes a shared
   * lock, so that two testers do not mistake each other for the holder.
   */
  static boolean deleteIfFree(Path folder, String name) throws IOException {
    synchronized (HELD) {
      try (HeldLock free = tryLock(folder.toRealPath().resolve(name), true)) {
        if (free != null) {
          Files.delete(free.file);
        }
        return free != null;
      } catch (NoSuchFileException alreadyGone) {
        return true;
      }
    }
  }

  private static @Nullable HeldLock tryLock(Path file, boolean shared) throws IOException {
    synchronized (HELD) {
      if (HELD.containsKey(file)) {
        return null;
      }
      FileChannel channel = KEPT_OPEN.remove(file);
      if (channel == null) {
        channel =
            shared
                ? FileChannel.open(file, READ, WRITE)
                : FileChannel.open(file, CREATE, READ, WRITE);
      }
      try {
        if (channel.tryLock(0, Long.MAX_VALUE, shared) != null) {
          HeldLock lock = new HeldLock(file, channel);
          HELD.put(file, lock);
          return lock;
        }
      } catch (OverlappingFileLockException e) {
        KEPT_OPEN.put(file, channel);
        return null;
      } catch (IOException e) {
        channel.close();
        throw e;
      }
      channel.close();
      return null;
    }
  }

  Path file() {
    return file;
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD) {
      HELD.remove(file, this);
      channel.close();
    }
  }
}
