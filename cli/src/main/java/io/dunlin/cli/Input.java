package io.dunlin.cli;

import static io.dunlin.node.Publisher.MAX_BODY_BYTES;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.EnvelopeWriter;
import io.dunlin.core.message.Header;
import io.dunlin.core.wire.WireWriter;
import io.dunlin.node.Draft;
import io.dunlin.node.DunlinException;
import io.dunlin.node.FileProgress;
import io.dunlin.node.FileResult;
import io.dunlin.node.Node;
import io.dunlin.node.Publisher;
import io.dunlin.node.UsageException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** What pub and send are given to send: lines or a file, with a priority and a time to live. */
final class Input {
  interface Sink {
    void accept(byte[] envelope) throws InterruptedException;
  }

  private static final int HEAD_BYTES = 1024;

  private final InputStream in;
  private final @Nullable String fileName;
  private final long ttlMillis;
  private final int priority;
  private final byte @Nullable [] file;
  private volatile @Nullable String fault;

  /** A file that is to be stored is one message, so it is read at once. */
  Input(Arguments arguments, Streams streams, boolean stored) {
    in = streams.in();
    // Rounded up, since zero means no limit.
    ttlMillis = arguments.duration("--ttl").orElse(Duration.ZERO).plusNanos(999_999).toMillis();
    priority = (int) arguments.number("--priority", 0, 9).orElse(Node.DEFAULT_PRIORITY);
    fileName = arguments.text("--file").orElse(null);
    if (fileName != null) {
      checkReadable(fileName);
    }
    file = stored && fileName != null ? read(fileName, streams) : null;
  }

  static void describe(CommandSpec spec) {
    spec.addOption(
            Arguments.option("--file", "PATH", "Send this file as one message; - is the input."))
        .addOption(
            Arguments.option("--ttl", "DURATION", "Never deliver a message older than this."))
        .addOption(Arguments.option("--priority", "0-9", "9 is the most urgent. Default: 4."))
        .addOption(
            Arguments.option("--timeout", "DURATION", "Give up after this long, and exit 1."));
  }

  long ttlMillis() {
    return ttlMillis;
  }

  int priority() {
    return priority;
  }

  /** Gives a draft this input's priority and time to live. */
  Draft complete(Draft draft) {
    return draft.withPriority(priority).withTtl(Duration.ofMillis(ttlMillis));
  }

  /** Bad input ends the reading, but the lines before it are still seen through. */
  void copyTo(Sink sink) throws InterruptedException {
    if (file != null) {
      sink.accept(file);
      return;
    }
    LineReader lines = new LineReader(in, MAX_BODY_BYTES);
    while (advance(lines)) {
      sink.accept(Envelope.encodeText(lines.array(), lines.offset(), lines.length()));
    }
  }

  /** Why the input ended early, if it did. */
  @Nullable String fault() {
    return fault;
  }

  private boolean advance(LineReader lines) {
    try {
      return lines.next();
    } catch (IOException e) {
      fault = "cannot read standard input: " + e.getMessage();
    } catch (DunlinException e) {
      fault = e.getMessage();
    }
    return false;
  }

  /** Publishes the file, of any size; null if the input is lines. */
  @Nullable FileResult publishFile(Publisher publisher, Consumer<FileProgress> progress)
      throws InterruptedException {
    if (fileName == null) {
      return null;
    }
    Duration ttl = Duration.ofMillis(ttlMillis);
    return fileName.equals("-")
        ? publisher.publishFile(in, "stdin", ttl, progress)
        : publisher.publishFile(Path.of(fileName), ttl, progress);
  }

  /** Without opening it, which would end a named pipe. */
  private static void checkReadable(String name) {
    File file = new File(name);
    if (!name.equals("-") && (file.isDirectory() || !file.canRead())) {
      String why =
          file.isDirectory()
              ? "it is a folder"
              : file.exists() ? "permission denied" : "no such file";
      throw new UsageException("cannot read " + name + " (" + why + "); check --file");
    }
  }

  private static byte[] read(String name, Streams streams) {
    boolean standardInput = name.equals("-");
    int limit = (int) Publisher.largestWholeFileBytes();
    if (standardInput || new File(name).length() <= limit) {
      // A pipe or a device has no length, so the read is bounded too.
      try (InputStream in = standardInput ? streams.in() : new FileInputStream(name)) {
        byte[] body = in.readNBytes(limit + 1);
        if (body.length <= limit) {
          return new EnvelopeWriter()
              .begin(Envelope.Kind.BYTES)
              .header(Header.FILE_NAME, standardInput ? "stdin" : new File(name).getName())
              .writeTo(new WireWriter(body.length + HEAD_BYTES))
              .raw(body)
              .toByteArray();
        }
      } catch (IOException e) {
        throw new UsageException("cannot read " + e.getMessage() + "; check --file", e);
      }
    }
    throw new UsageException(
        ("'" + name + "' is over the " + (limit >> 20) + " MiB that a stored message can have")
            + (limit < MAX_BODY_BYTES ? " in this heap; raise -Xmx, or" : ";")
            + " stream it with pub --file, without --persistent");
  }
}
