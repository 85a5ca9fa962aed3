package io.dunlin.node;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a group of changes to a store's files, with one system call for each run of bytes. */
final class DiskWriter implements Closeable {
  private static final int RUN_BYTES = 128 << 10;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Write(String file, long offset, byte[] bytes, int at, int length) {
    boolean continues(Write before) {
      return offset == before.offset + before.length && file.equals(before.file);
    }
  }

  private final Path folder;
  private final Map<String, DiskFile> open = new LinkedHashMap<>();
  private final List<DiskFile> unsynced = new ArrayList<>();
  private byte[] run = {};

  DiskWriter(Path folder) {
    this.folder = folder;
  }

  synchronized void write(List<Write> writes, boolean thenSync) throws IOException {
    for (int from = 0; from < writes.size(); ) {
      int to = from + 1;
      int length = writes.get(from).length();
      while (to < writes.size()
          && writes.get(to).continues(writes.get(to - 1))
          && length + writes.get(to).length() <= RUN_BYTES) {
        length += writes.get(to++).length();
      }
      writeRun(writes.subList(from, to), length);
      from = to;
    }
    if (thenSync) {
      for (DiskFile file : unsynced) {
        file.sync();
      }
      unsynced.clear();
      while (open.size() > 1) {
        forget(open.keySet().iterator().next());
      }
    }
  }

  private void writeRun(List<Write> writes, int length) throws IOException {
    Write first = writes.get(0);
    DiskFile file = open.get(first.file());
    if (file == null) {
      file = new DiskFile(folder.resolve(first.file()));
      open.put(first.file(), file);
    }
    if (!unsynced.contains(file)) {
      unsynced.add(file);
    }
    if (writes.size() == 1) {
      file.write(first.offset(), first.bytes(), first.at(), length);
      return;
    }
    if (run.length < length) {
      run = new byte[Math.min(RUN_BYTES, 2 * length)];
    }
    for (Write write : writes) {
      int at = (int) (write.offset() - first.offset());
      System.arraycopy(write.bytes(), write.at(), run, at, write.length());
    }
    file.write(first.offset(), run, 0, length);
  }

  /** Lets go of a file, which cannot be deleted or give its space back while it is open. */
  synchronized void forget(String name) {
    DiskFile file = open.remove(name);
    if (file != null) {
      unsynced.remove(file);
      Resources.close(file);
    }
  }

  /** Lets go of every file. A later write opens its own again. */
  @Override
  public synchronized void close() {
    open.values().forEach(Resources::close);
    open.clear();
    unsynced.clear();
  }
}
