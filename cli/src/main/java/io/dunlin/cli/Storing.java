package io.dunlin.cli;

import io.dunlin.core.message.Envelope;
import io.dunlin.node.Draft;
import io.dunlin.node.Queues;
import io.dunlin.node.RequestException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Sends the input as persistent messages, many to a sync. One thread sends; any may ask how many
 * are on the disk.
 */
final class Storing {
  private final Queues queues;
  private final Input input;
  private final String destination;
  private final boolean topic;
  private final AtomicLong stored = new AtomicLong();
  private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
  private volatile @Nullable String refusal;

  Storing(Queues queues, Input input, String destination, boolean topic) {
    this.queues = queues;
    this.input = input;
    this.destination = destination;
    this.topic = topic;
  }

  /** A refusal ends the sending, but the messages before it are still seen through. */
  void run() throws InterruptedException {
    try {
      input.copyTo(this::send);
    } catch (RequestException e) {
      refusal = e.getMessage();
    }
    try {
      last.get();
    } catch (ExecutionException e) {
      refusal = String.valueOf(e.getCause() == null ? e : e.getCause().getMessage());
    }
  }

  private void send(byte[] envelope) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    Envelope.makePersistent(envelope);
    Draft draft =
        topic
            ? Draft.encodedToTopic(destination, envelope, 0, envelope.length)
            : Draft.encodedToQueue(destination, envelope, 0, envelope.length);
    last = queues.sendAsync(input.complete(draft)).thenRun(stored::incrementAndGet);
  }

  long stored() {
    return stored.get();
  }

  /** Why the sending ended early, if it did. */
  @Nullable String fault() {
    return refusal != null ? refusal : input.fault();
  }
}
