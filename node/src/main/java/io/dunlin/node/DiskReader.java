package io.dunlin.node;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a store's files, and keeps a few open. Any thread may call it, interrupted or not. */
final class DiskReader implements Closeable {
  private static final int MOST_OPEN = 8;
  private static final int PAGE_BYTES = 4096;

  /** The JDK allocates a native buffer as large as each read. */
  private static final int SLICE_BYTES = 64 << 10;

  private final Path folder;
  private final Map<String, RandomAccessFile> open = new LinkedHashMap<>(16, 0.75f, true);

  DiskReader(Path folder) {
    this.folder = folder;
  }

  /** Bad sectors read as zeros, so that they cost only the records that lie in them. */
  synchronized void read(String name, long offset, byte[] into, int at, int length)
      throws IOException {
    RandomAccessFile file = open.get(name);
    if (file == null) {
      if (open.size() == MOST_OPEN) {
        forget(open.keySet().iterator().next());
      }
      file = new RandomAccessFile(folder.resolve(name).toFile(), "r");
      open.put(name, file);
    }
    for (int done = 0; done < length; done += SLICE_BYTES) {
      int slice = Math.min(SLICE_BYTES, length - done);
      if (!tryRead(file, offset + done, into, at + done, slice)) {
        salvage(file, offset + done, into, at + done, slice);
      }
    }
  }

  private static void salvage(RandomAccessFile file, long offset, byte[] into, int at, int length) {
    for (int done = 0; done < length; ) {
      int page = (int) Math.min(length - done, PAGE_BYTES - (offset + done) % PAGE_BYTES);
      Arrays.fill(into, at + done, at + done + page, (byte) 0);
      tryRead(file, offset + done, into, at + done, page);
      done += page;
    }
  }

  private static boolean tryRead(
      RandomAccessFile file, long offset, byte[] into, int at, int length) {
    try {
      file.seek(offset);
      file.readFully(into, at, length);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Lets go of a file, which cannot be deleted or give its space back while it is open. */
  synchronized void forget(String name) {
    RandomAccessFile file = open.remove(name);
    if (file != null) {
      Resources.close(file);
    }
  }

  @Override
  public synchronized void close() {
    open.values().forEach(Resources::close);
    open.clear();
  }
}
