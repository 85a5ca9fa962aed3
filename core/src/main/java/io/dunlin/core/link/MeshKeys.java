package io.dunlin.core.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.core.wire.SealHeader;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import javax.crypto.spec.SecretKeySpec;

/** What follows from a mesh's name and key. */
final class MeshKeys {
  private static final byte[] LABEL = "dunlin".getBytes(UTF_8);

  private final byte[] meshKey;
  private final byte[] mesh;
  private final int tag;

  MeshKeys(byte[] meshKey, String mesh) {
    this.meshKey = meshKey.clone();
    this.mesh = mesh.getBytes(UTF_8);
    // Independent of the key, so that a wrong key can be told from another mesh.
    this.tag = new WireReader(Hkdf.derive(LABEL, this.mesh, LABEL, 4)).i32();
  }

  int tag() {
    return tag;
  }

  SecretKeySpec sessionKey(byte[] sessionId, long epoch) {
    byte[] info =
        new WireWriter().raw(LABEL).u8(SealHeader.VERSION).i64(epoch).raw(mesh).toByteArray();
    return new SecretKeySpec(Hkdf.derive(sessionId, meshKey, info, 32), "AES");
  }
}
