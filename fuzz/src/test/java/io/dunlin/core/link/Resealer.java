package io.dunlin.core.link;

import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.SealHeader;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.function.UnaryOperator;

/** Changes what is behind the seal of one session's datagrams, as only a member could. */
public final class Resealer {
  private final SessionCipher cipher;

  public Resealer(byte[] meshKey, String mesh, byte[] sessionId) {
    cipher = new SessionCipher(new MeshKeys(meshKey, mesh), sessionId);
  }

  public byte[] change(byte[] datagram, NodeId to, UnaryOperator<byte[]> change) {
    WireReader in = new WireReader(datagram);
    SealHeader header = SealHeader.read(in);
    NodeId recipient = header.form() == SealHeader.Form.DIRECT ? to : null;
    WireWriter plaintext = new WireWriter();
    if (!cipher.open(header.counter(), recipient, in, plaintext)) {
      return datagram;
    }
    WireWriter changed = new WireWriter().raw(change.apply(plaintext.toByteArray()));
    WireWriter sealed = new WireWriter();
    header.write(sealed);
    // The JDK refuses to seal twice running with one nonce.
    cipher.seal(0, recipient, new WireWriter(), new WireWriter());
    cipher.seal(header.counter(), recipient, changed, sealed);
    return sealed.toByteArray();
  }
}
