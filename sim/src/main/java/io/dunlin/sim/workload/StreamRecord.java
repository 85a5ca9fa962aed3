package io.dunlin.sim.workload;

import io.dunlin.core.wire.NodeId;
import java.util.Arrays;
import java.util.SplittableRandom;

/** What was really published on one stream. A payload follows from its stream and sequence. */
final class StreamRecord {
  record Key(NodeId origin, String topic, int priority) {}

  final Key key;
  private final long salt;
  private long[] publishedNanos = new long[16];
  private int[] lengths = new int[16];
  private int size;

  StreamRecord(Key key) {
    this.key = key;
    this.salt = key.origin().bits() + ((10L * key.topic().hashCode() + key.priority()) << 28);
  }

  int size() {
    return size;
  }

  /** Records the next message, and returns its payload. */
  byte[] append(int length, long nowNanos) {
    if (size == lengths.length) {
      lengths = Arrays.copyOf(lengths, 2 * size);
      publishedNanos = Arrays.copyOf(publishedNanos, 2 * size);
    }
    lengths[size] = length;
    publishedNanos[size] = nowNanos;
    return payload(size++);
  }

  byte[] payload(int sequence) {
    byte[] payload = new byte[lengths[sequence]];
    new SplittableRandom(salt + sequence).nextBytes(payload);
    return payload;
  }

  long publishedNanos(int sequence) {
    return publishedNanos[sequence];
  }

  /**
   * Matches as MQTT does. The checker has its own few lines so as not to share the core's faults.
   */
  boolean matches(String pattern) {
    String[] wanted = pattern.split("/", -1);
    String[] levels = key.topic().split("/", -1);
    for (int i = 0; i < wanted.length; i++) {
      if (wanted[i].equals("#")) {
        return true;
      }
      if (i == levels.length || !(wanted[i].equals("+") || wanted[i].equals(levels[i]))) {
        return false;
      }
    }
    return wanted.length == levels.length;
  }
}
