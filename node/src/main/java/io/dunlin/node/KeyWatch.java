package io.dunlin.node;

import io.dunlin.core.Engine;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** Gives a running engine the keys of its key file, whenever that changes. It runs on the loop. */
final class KeyWatch {
  private static final long GAP_NANOS = 1_000_000_000;

  /** Two changes can leave the same time and size, so now and then the file is read regardless. */
  private static final int LOOKS_PER_READ = 5;

  private final EventLoop loop;
  private final Engine engine;
  private final Path path;
  private final File file;
  private long modified;
  private int looks;
  private int failures;

  private KeyWatch(EventLoop loop, Engine engine, Path path) {
    this.loop = loop;
    this.engine = engine;
    this.path = path;
    file = path.toFile();
  }

  /** A pipe, such as a shell's process substitution, can be read only once and is not watched. */
  static void start(EventLoop loop, Engine engine, Path path) {
    KeyWatch watch = new KeyWatch(loop, engine, path);
    if (watch.file.isFile()) {
      watch.look();
    }
  }

  private void look() {
    long stamp = file.lastModified();
    // A file that is gone is no new key: it may have been removed once it was read.
    if (stamp != 0 && (stamp != modified || looks++ % LOOKS_PER_READ == 0)) {
      try {
        List<String> before = engine.keyMarks();
        engine.replaceKeys(KeyRing.read(path).keys());
        if (modified != 0 && !before.equals(engine.keyMarks())) {
          Log.LOG.info("read new keys from {}: {}", path, engine.keyMarks());
        }
        modified = stamp;
        failures = 0;
      } catch (UsageException e) {
        // Once may be a copy that is still being written.
        if (++failures == 2) {
          Log.LOG.warn("{}; until then, this node keeps the keys that it has", e.getMessage());
        }
      }
    }
    loop.after(GAP_NANOS, this::look);
  }
}
