package io.dunlin.core.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.core.wire.SealHeader;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.spec.SecretKeySpec;

/** What follows from a mesh's name and keys. It has more than one only while they are replaced. */
final class MeshKeys {
  private static final byte[] LABEL = "dunlin".getBytes(UTF_8);

  private final byte[] mesh;
  private final int tag;
  private List<SecretKeySpec> ring = List.of();

  MeshKeys(byte[] meshKey, String mesh) {
    replace(List.of(meshKey));
    this.mesh = mesh.getBytes(UTF_8);
    // Independent of the key, so that a wrong key can be told from another mesh.
    this.tag = new WireReader(Hkdf.derive(LABEL, this.mesh, LABEL, 4)).i32();
  }

  int tag() {
    return tag;
  }

  void replace(List<byte[]> keys) {
    ring = keys.stream().map(key -> new SecretKeySpec(key, "AES")).toList();
  }

  /** The one to seal with first. A new list stands for each change. */
  List<SecretKeySpec> ring() {
    return ring;
  }

  /** A few digits for each, by which people can compare keys without showing them. */
  List<String> marks() {
    return ring.stream()
        .map(key -> HexFormat.of().formatHex(Hkdf.derive(LABEL, key.getEncoded(), LABEL, 4)))
        .toList();
  }

  SecretKeySpec sessionKey(SecretKeySpec meshKey, byte[] sessionId, long epoch) {
    byte[] info =
        new WireWriter().raw(LABEL).u8(SealHeader.VERSION).i64(epoch).raw(mesh).toByteArray();
    return new SecretKeySpec(Hkdf.derive(sessionId, meshKey.getEncoded(), info, 32), "AES");
  }
}
