package io.dunlin.core.link;

import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** AES-256-GCM under one session's keys. Its owner seals with it, and its neighbours open. */
final class SessionCipher {
  static final int TAG_BYTES = 16;

  /** A key seals 2^22 datagrams: half of the limit that RFC 9001, section 6.6, sets for AES-GCM. */
  private static final int EPOCH_SHIFT = 22;

  private final MeshKeys keys;
  private final byte[] sessionId;
  private final NodeId node;
  private final Cipher cipher;
  private final ByteBuffer nonce = ByteBuffer.allocate(12);
  private final ByteBuffer recipientId = ByteBuffer.allocate(8);
  private List<SecretKeySpec> ring = List.of();

  /** Which key of the ring the session was last heard under. */
  private int choice;

  private long epoch = -1;
  private @Nullable SecretKeySpec key;

  SessionCipher(MeshKeys keys, byte[] sessionId) {
    this.keys = keys;
    this.sessionId = sessionId.clone();
    this.node = NodeId.read(new WireReader(sessionId));
    try {
      this.cipher = Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java platform has AES-GCM", e);
    }
  }

  NodeId node() {
    return node;
  }

  byte[] sessionId() {
    return sessionId;
  }

  /** Appends the sealed plaintext to the header that {@code datagram} holds. */
  void seal(long counter, @Nullable NodeId recipient, WireWriter plaintext, WireWriter datagram) {
    try {
      begin(Cipher.ENCRYPT_MODE, counter, recipient, datagram.array(), datagram.size());
      int at = datagram.reserve(plaintext.size() + TAG_BYTES);
      cipher.doFinal(plaintext.array(), 0, plaintext.size(), datagram.array(), at);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("sealing failed", e);
    }
  }

  /** Opens what is left of {@code datagram} after its header, and says if it was authentic. */
  boolean open(
      long counter, @Nullable NodeId recipient, WireReader datagram, WireWriter plaintext) {
    for (int left = keys.ring().size(); left > 0; left--) {
      if (tryOpen(counter, recipient, datagram, plaintext)) {
        return true;
      }
      if (ring.size() > 1) {
        choice = (choice + 1) % ring.size();
        epoch = -1;
      }
    }
    return false;
  }

  private boolean tryOpen(
      long counter, @Nullable NodeId recipient, WireReader datagram, WireWriter plaintext) {
    try {
      begin(Cipher.DECRYPT_MODE, counter, recipient, datagram.array(), datagram.position());
      plaintext.clear();
      plaintext.reserve(datagram.remaining() - TAG_BYTES);
      cipher.doFinal(
          datagram.array(), datagram.position(), datagram.remaining(), plaintext.array());
      return true;
    } catch (AEADBadTagException e) {
      return false;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("opening failed", e);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Comparing the keys for each datagram would cost more.
  private void begin(
      int mode, long counter, @Nullable NodeId recipient, byte[] header, int headerBytes)
      throws GeneralSecurityException {
    if (ring != keys.ring()) {
      ring = keys.ring();
      choice = 0;
      epoch = -1;
    }
    if (counter >>> EPOCH_SHIFT != epoch) {
      epoch = counter >>> EPOCH_SHIFT;
      key = keys.sessionKey(ring.get(choice), sessionId, epoch);
    }
    cipher.init(mode, key, new GCMParameterSpec(8 * TAG_BYTES, nonce.putLong(4, counter).array()));
    cipher.updateAAD(header, 0, headerBytes);
    if (recipient != null) {
      cipher.updateAAD(recipientId.putLong(0, recipient.bits()).array());
    }
  }
}
