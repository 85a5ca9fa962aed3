package io.dunlin.bench.systems;

import io.dunlin.bench.testbed.NativePart;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * A peer that is a C library, behind a few lines of C++. It is called through JNI so that the same
 * code sends, checks and times its messages as everyone else's.
 */
final class NativeTransport implements Transport {
  private final int messageBytes;

  NativeTransport(NativePart driver, Seat seat, Map<String, String> settings) {
    System.load(driver.path().toString());
    messageBytes = seat.benchCase().messageBytes();
    Map<String, String> all = new TreeMap<>(settings);
    all.put("index", "" + seat.index());
    all.put("interface", seat.interfaceName());
    all.put("group", Seat.GROUP);
    all.put("messageBytes", "" + messageBytes);
    all.put("subscribers", "" + seat.benchCase().subscribers());
    System.err.println("In effect: " + all);
    all.forEach(NativeTransport::set);
  }

  @Override
  public Sender sender(Topic topic) {
    openSender(topic.name());
    ByteBuffer buffer = ByteBuffer.allocateDirect(messageBytes);
    return new Sender() {
      @Override
      public void send(byte[] message) {
        write(buffer.put(0, message), message.length);
      }

      @Override
      public void flush() {
        flushWrites();
      }
    };
  }

  @Override
  public void subscribe(Topic topic, Receiver receiver) {
    openReceiver(topic.name());
    byte[] received = new byte[messageBytes];
    ByteBuffer buffer = ByteBuffer.allocateDirect(messageBytes);
    Transport.keepReceiving(
        () -> {
          int length = read(buffer, messageBytes);
          buffer.get(0, received);
          receiver.onMessage(received, 0, length);
        });
  }

  @Override
  public void awaitPeers() throws InterruptedException {
    while (!isConnected()) {
      TimeUnit.MILLISECONDS.sleep(10);
    }
  }

  /** The library's threads end with the process. */
  @Override
  public void close() {}

  private static native void set(String key, String value);

  private static native void openSender(String topic);

  private static native void openReceiver(String topic);

  private static native boolean isConnected();

  private static native void write(ByteBuffer message, int length);

  private static native void flushWrites();

  /** Waits for a message, and returns its whole length. */
  private static native int read(ByteBuffer into, int capacity);
}
