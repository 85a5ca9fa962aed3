package io.dunlin.node;

import io.dunlin.core.base.Nanos;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;

/**
 * Where the loop's thread waits for a socket, a deadline or another thread. Any thread may call
 * {@link #wakeUp} and {@link #register}.
 */
final class Readiness {

  private final Selector selector = Selector.open();
  private final Alarm alarm = new Alarm(selector::wakeup);
  private final List<Runnable> readable = new ArrayList<>();

  Readiness() throws IOException {}

  void register(SelectableChannel channel, Runnable onReadable) throws IOException {
    channel.register(selector, SelectionKey.OP_READ, onReadable);
    // A select that is under way would not see it.
    wakeUp();
  }

  void wakeUp() {
    selector.wakeup();
  }

  void check() throws IOException {
    selector.selectNow(this::onSelected);
  }

  /** Unless the wait must be exact, it may last up to a millisecond longer. */
  void await(long nanos, boolean exact) throws IOException {
    if (exact) {
      alarm.setIn(nanos);
    }
    // A selector counts whole milliseconds. Rounding down would spin.
    selector.select(this::onSelected, (nanos - 1) / Nanos.MILLI + 1);
    alarm.cancel();
  }

  /** Reads each socket that was found ready. */
  void read() {
    readable.forEach(Runnable::run);
    readable.clear();
  }

  /** Also frees the ports of channels that were closed before. */
  void close() {
    alarm.close();
    Resources.close(selector);
  }

  private void onSelected(SelectionKey key) {
    readable.add((Runnable) key.attachment());
  }
}
