package io.dunlin.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The start of a file that is arriving, under a hidden name made from its digest. That name and its
 * length are all that resuming needs. One thread at a time may use it.
 */
final class PartFile implements Closeable {
  private static final int MAX_NAME_BYTES = 240;
  private static final Duration FORSAKEN = Duration.ofDays(7);

  /** Closing a second channel to a file would drop this process's lock on it. */
  private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel channel;
  private final String expectedDigest;
  private MessageDigest digest;
  private long length;
  private boolean closed;

  private PartFile(Path path, FileChannel channel, String expectedDigest) throws IOException {
    this.path = path;
    this.channel = channel;
    this.expectedDigest = expectedDigest;
    length = channel.size();
    digest = FileFormat.digestOf(channel, length);
  }

  /** Opens the first part of this content that nobody else is writing. */
  static PartFile open(Path folder, String digest) throws IOException {
    Path real = Files.createDirectories(folder).toRealPath();
    for (int copy = 0; ; copy++) {
      Path path = real.resolve(".dunlin-" + digest + "-" + copy + ".part");
      if (!OPEN.add(path)) {
        continue;
      }
      FileChannel channel = null;
      PartFile part = null;
      try {
        channel = FileChannel.open(path, CREATE, READ, WRITE, NOFOLLOW_LINKS);
        if (channel.tryLock() != null) {
          part = new PartFile(path, channel, digest);
          return part;
        }
      } finally {
        if (part == null) {
          if (channel != null) {
            Resources.close(channel);
          }
          OPEN.remove(path);
        }
      }
    }
  }

  /** Deletes the parts that nobody came back for. A wrong clock costs only a fresh start. */
  static void sweep(Path folder) throws IOException {
    Instant limit = Instant.now().minus(FORSAKEN);
    try (DirectoryStream<Path> parts =
        Files.newDirectoryStream(Files.createDirectories(folder).toRealPath(), ".dunlin-*.part")) {
      for (Path part : parts) {
        if (!OPEN.contains(part) && part.toFile().lastModified() < limit.toEpochMilli()) {
          Files.deleteIfExists(part);
        }
      }
    }
  }

  long length() {
    return length;
  }

  long usableBytes() {
    return path.toFile().getUsableSpace();
  }

  void append(byte[] bytes, int offset, int count) throws IOException {
    for (int done = 0; done < count; ) {
      int step = Math.min(FileFormat.PIECE_BYTES, count - done);
      done += channel.write(ByteBuffer.wrap(bytes, offset + done, step), length + done);
    }
    digest.update(bytes, offset, count);
    length += count;
  }

  /** Whether it is the whole file. If not, it is emptied. */
  boolean verify() throws IOException {
    if (HexFormat.of().formatHex(digest.digest()).equals(expectedDigest)) {
      return true;
    }
    channel.truncate(0);
    digest = FileFormat.newDigest();
    length = 0;
    return false;
  }

  void sync() throws IOException {
    channel.force(true);
  }

  byte[] toEnvelope(String name) throws IOException {
    return FileTransfers.readWhole(channel, name, (int) length);
  }

  void copyTo(OutputStream out) throws IOException {
    byte[] buffer = new byte[FileFormat.PIECE_BYTES];
    for (long at = 0; at < length; at += buffer.length) {
      int count = (int) Math.min(buffer.length, length - at);
      FileFormat.read(channel, at, buffer, 0, count);
      out.write(buffer, 0, count);
    }
    out.flush();
  }

  /** Names it, in its folder. It replaces nothing, and makes no second copy of the same content. */
  Path save(String wanted) throws IOException {
    String name = harmless(wanted);
    int dot = name.indexOf('.') < 0 ? name.length() : name.indexOf('.');
    for (int copy = 0; ; copy++) {
      Path target =
          path.resolveSibling(
              copy == 0 ? name : name.substring(0, dot) + "-" + copy + name.substring(dot));
      if (tryToName(target) || isSameAs(target)) {
        try (FileChannel folder = FileChannel.open(path.resolveSibling("."))) {
          folder.force(true);
        } catch (IOException e) {
          // Not every system can sync a folder.
        }
        return target;
      }
    }
  }

  private boolean isSameAs(Path other) throws IOException {
    return Files.isRegularFile(other, NOFOLLOW_LINKS)
        && Files.isReadable(other)
        && Files.size(other) == length
        && Files.mismatch(path, other) < 0;
  }

  /** Only a link fails atomically if the name is taken, but FAT has none. */
  private boolean tryToName(Path target) throws IOException {
    try {
      try {
        Files.createLink(target, path);
      } catch (IOException | UnsupportedOperationException e) {
        Files.move(path, target);
      }
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  /** One visible level of a path, which no command takes for an option. */
  private String harmless(String wanted) {
    String name = wanted.replaceAll("[/\\\\:\\p{Cc}\\p{Cf}]|^[.-]|^$", "_");
    name = name.substring(0, Math.min(name.length(), MAX_NAME_BYTES));
    while (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
      name = name.substring(0, name.offsetByCodePoints(name.length(), -1));
    }
    try {
      return path.getFileSystem().getPath(name).toString();
    } catch (InvalidPathException e) {
      return name.replaceAll("[^\\w.-]", "_");
    }
  }

  void delete() throws IOException {
    Files.deleteIfExists(path);
    close();
  }

  /** Keeps what has arrived, if anything has. */
  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (channel) {
      if (length == 0) {
        Files.deleteIfExists(path);
      }
    } finally {
      OPEN.remove(path);
    }
  }
}
