package io.dunlin.node;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file open for writing, by one thread at a time. It avoids {@code FileChannel}, which closes
 * when a thread that uses it is interrupted.
 */
final class DiskFile implements Closeable {
  /** Only for {@code force}, which it runs on the caller's thread as fdatasync. */
  private final AsynchronousFileChannel channel;

  private final RandomAccessFile file;
  private long position;

  /** Opens a file that exists. */
  DiskFile(Path path) throws IOException {
    channel = AsynchronousFileChannel.open(path, WRITE);
    try {
      file = new RandomAccessFile(path.toFile(), "rw");
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** Makes an empty file that only its owner can use, in place of any other. */
  static DiskFile create(Path path) throws IOException {
    Files.deleteIfExists(path);
    return new DiskFile(Files.createFile(path, PrivateFiles.mode(path, "rw-------")));
  }

  static void syncFolder(Path folder) throws IOException {
    // Windows cannot open a folder, and NTFS journals its changes in order.
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (AsynchronousFileChannel entries = AsynchronousFileChannel.open(folder, READ)) {
        entries.force(true);
      }
    }
  }

  void write(long offset, byte[] bytes, int at, int length) throws IOException {
    if (offset != position) {
      file.seek(offset);
    }
    position = -1;
    file.write(bytes, at, length);
    position = offset + length;
  }

  void sync() throws IOException {
    channel.force(false);
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      file.close();
    }
  }
}
