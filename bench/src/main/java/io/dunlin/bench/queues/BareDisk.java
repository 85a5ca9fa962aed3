package io.dunlin.bench.queues;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;

/** The least that a persistent send can cost: one write, and one fdatasync. */
final class BareDisk implements AutoCloseable {
  private static final int FILE_BYTES = 16 << 20;
  private static final int PAGE_BYTES = 4096;

  private final FileChannel file;
  private final ByteBuffer message;
  private long position;

  /** The file is written through beforehand, so that a sync has no metadata to record. */
  BareDisk(Path folder, int messageBytes) throws IOException {
    file = FileChannel.open(folder.resolve("bare"), CREATE_NEW, WRITE, DELETE_ON_CLOSE);
    message = ByteBuffer.allocateDirect(messageBytes);
    new Random(1).ints(messageBytes).forEach(value -> message.put((byte) value));
    ByteBuffer page = ByteBuffer.allocateDirect(PAGE_BYTES);
    while (file.position() < FILE_BYTES) {
      file.write(page.clear());
    }
    file.force(true);
  }

  double syncsPerSecond(Duration time) throws IOException {
    long beganNanos = System.nanoTime();
    int syncs = 0;
    for (; System.nanoTime() - beganNanos < time.toNanos(); syncs++) {
      position = position + message.capacity() > FILE_BYTES ? 0 : position;
      position += file.write(message.clear(), position);
      file.force(false);
    }
    return syncs * 1e9 / (System.nanoTime() - beganNanos);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
