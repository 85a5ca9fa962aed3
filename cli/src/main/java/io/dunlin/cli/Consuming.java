package io.dunlin.cli;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.node.Publisher;
import io.dunlin.node.Received;
import io.dunlin.node.Receiver;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Copies a queue or a durable subscription to standard output. It takes no message that it will not
 * write, and acknowledges only what has been flushed. One thread copies; any may read the total.
 */
final class Consuming {
  /** While more is waiting, one flush covers up to this many messages or bytes. */
  private static final int BATCH_MESSAGES = 128;

  private static final int BATCH_BYTES = 64 << 10;

  private final Receiver receiver;
  private final Streams streams;
  private final MessageWriter writer;
  private final AtomicLong flushed = new AtomicLong();
  private final List<Received> batch = new ArrayList<>();
  private long batchBytes;

  Consuming(Receiver receiver, Streams streams) {
    this.receiver = receiver;
    this.streams = streams;
    writer = new MessageWriter(streams.out());
  }

  long written() {
    return flushed.get();
  }

  void copy(long count) throws InterruptedException {
    try {
      while (flushed.get() < count) {
        Received message = Thread.interrupted() ? null : receiver.receive(Publisher.FOREVER);
        if (message == null) {
          throw new InterruptedException();
        }
        while (message != null) {
          write(message);
          boolean room =
              batch.size() < Math.min(BATCH_MESSAGES, count - flushed.get())
                  && batchBytes < BATCH_BYTES;
          message = room ? receiver.poll() : null;
        }
        settle();
      }
    } catch (IOException e) {
      // Some of the batch may have been read, so it is left to come again flagged.
      throw Streams.outputFailure(e);
    } finally {
      receiver.close();
    }
  }

  private void write(Received message) throws IOException {
    try {
      writer.write(
          Envelope.decode(
              message.encodedArray(), message.encodedOffset(), message.encodedLength()));
      batch.add(message);
      batchBytes += message.encodedLength();
    } catch (MalformedException e) {
      streams.note("cannot read a message " + message + ": " + e.getMessage());
      message.fail();
    }
  }

  private void settle() throws IOException {
    writer.flush();
    flushed.addAndGet(batch.size());
    batch.forEach(Received::acknowledge);
    batch.clear();
    batchBytes = 0;
  }
}
