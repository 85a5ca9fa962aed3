package io.dunlin.core.link;

import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Counters;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.SealHeader;
import io.dunlin.core.wire.SealHeader.Form;
import io.dunlin.core.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/** The one way out: it seals each datagram under the next counter, and hands it to the driver. */
final class Sealer {
  /** What sealing adds to a datagram, beside its counter. */
  static final int OVERHEAD_BYTES = 5 + SessionCipher.TAG_BYTES;

  /** What the open form adds to that. */
  static final int OPEN_EXTRA_BYTES = 16;

  private final MeshKeys keys;
  private final SessionCipher cipher;
  private final Transmitter transmitter;
  private final Allowances allowances;
  private final Counters counters;
  private final WireWriter plaintext = new WireWriter();
  private final WireWriter datagram = new WireWriter();
  private long counter;
  private int channels;

  Sealer(MeshKeys keys, byte[] sessionId, Transmitter transmitter, Counters counters) {
    this.keys = keys;
    this.cipher = new SessionCipher(keys, sessionId);
    this.transmitter = transmitter;
    this.allowances = new Allowances(transmitter);
    this.counters = counters;
  }

  NodeId self() {
    return cipher.node();
  }

  Allowances allowances() {
    return allowances;
  }

  /** What sealing will add to the next datagram, unless that is in the open form. */
  int nextOverheadBytes() {
    return OVERHEAD_BYTES + WireWriter.varintBytes(counter + 1);
  }

  /** Room for the counter, or for any number of a channel, for as long as a block may be kept. */
  int numberBytes() {
    return WireWriter.varintBytes(counter + (1 << 26));
  }

  int nextChannelNumber() {
    return channels++;
  }

  /** Starts a datagram, and returns where to write what it holds. */
  WireWriter begin() {
    plaintext.clear();
    return plaintext;
  }

  /** Sends what was written since {@link #begin}, and returns its size on the wire. */
  int send(Endpoint to, Form form, @Nullable NodeId recipient, long now) {
    datagram.clear();
    new SealHeader(form, keys.tag(), cipher.sessionId(), ++counter).write(datagram);
    cipher.seal(counter, recipient, plaintext, datagram);
    if (!allowances.take(to, datagram.size(), now)) {
      counters.increment(Counter.DROP_RATE);
      return datagram.size();
    }
    counters.increment(Counter.DATAGRAMS_SENT);
    counters.add(Counter.BYTES_SENT, datagram.size());
    transmitter.transmit(to, datagram.array(), datagram.size());
    return datagram.size();
  }
}
