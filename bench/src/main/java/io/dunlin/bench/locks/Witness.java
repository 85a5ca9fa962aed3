package io.dunlin.bench.locks;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** The resource under the lock: memory that all members share, which notices a second holder. */
final class Witness {
  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final int INSIDE = 0;
  private static final int LAST_TOKEN = Long.BYTES;
  private static final int LAST_HOLDER = 2 * Long.BYTES;
  private static final long PROCESS = ProcessHandle.current().pid();

  private final ByteBuffer memory;

  Witness(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
      memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, 3 * Long.BYTES);
    }
  }

  /** Returns false if another is inside, or if there is a token and it has not risen. */
  boolean enter(long token) {
    long others = (long) LONGS.getAndAdd(memory, INSIDE, 1L);
    long last = (long) LONGS.getAndSet(memory, LAST_TOKEN, token);
    return others == 0 && (token == 0 || token > last);
  }

  /** Returns whether the lock had come from another process. */
  boolean leave() {
    long last = (long) LONGS.getAndSet(memory, LAST_HOLDER, PROCESS);
    LONGS.getAndAdd(memory, INSIDE, -1L);
    return last != PROCESS;
  }
}
