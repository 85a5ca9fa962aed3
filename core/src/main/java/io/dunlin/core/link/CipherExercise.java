package io.dunlin.core.link;

import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.SealHeader;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;

/** Seals and opens datagrams that go nowhere, for a driver that wants that code compiled early. */
public final class CipherExercise {
  private CipherExercise() {}

  public static void run(int times) {
    MeshKeys keys = new MeshKeys(new byte[32], "exercise");
    SessionCipher cipher = new SessionCipher(keys, new byte[SealHeader.SESSION_BYTES]);
    WireWriter plaintext = new WireWriter();
    WireWriter datagram = new WireWriter();
    for (int counter = 0; counter < times; counter++) {
      // Both forms, and every length of last block, or the compiled code would be thrown away.
      NodeId recipient = counter % 3 == 0 ? null : cipher.node();
      plaintext.clear();
      plaintext.reserve(1 + counter % 97);
      datagram.clear();
      int headerBytes = datagram.raw(new byte[6 + counter % 20]).size();
      cipher.seal(counter, recipient, plaintext, datagram);
      WireReader sealed = new WireReader(datagram.array(), 0, datagram.size());
      sealed.skip(headerBytes);
      if (!cipher.open(counter, recipient, sealed, plaintext)) {
        throw new IllegalStateException("a sealed datagram did not open");
      }
    }
  }
}
