package io.dunlin.node;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.EnvelopeWriter;
import io.dunlin.core.message.Header;
import io.dunlin.core.stream.Delivery;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;

/** What the two ends of a streamed file agree on. See docs/message-format.md. */
final class FileFormat {
  static final int PIECE_BYTES = 64 << 10;
  static final int DIGEST_BYTES = 32;

  /** How long each end waits for a silent other, unless retention is longer. */
  static final Duration PATIENCE = Duration.ofMinutes(10);

  /** The silence that is worth a line in the log. */
  static final long NOTABLE_SILENCE_NANOS = 10_000_000_000L;

  private static final String TOPICS = "$files/";
  private static final String PIECES = "/pieces";

  private FileFormat() {}

  /** Whether a topic belongs to a transfer, which mends its own gaps. */
  static boolean isTransferTopic(String topic) {
    return topic.startsWith(TOPICS);
  }

  static boolean isPiecesTopic(String topic) {
    return isTransferTopic(topic) && topic.endsWith(PIECES);
  }

  /** All of a file's envelope but its body. */
  static byte[] head(String name) {
    return new EnvelopeWriter()
        .begin(Envelope.Kind.BYTES)
        .header(Header.FILE_NAME, name)
        .writeTo(new WireWriter())
        .toByteArray();
  }

  static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  /** A digest that has been fed the start of a file. */
  static MessageDigest digestOf(FileChannel file, long bytes) throws IOException {
    MessageDigest digest = newDigest();
    byte[] buffer = new byte[PIECE_BYTES];
    for (long at = 0; at < bytes; at += PIECE_BYTES) {
      int length = (int) Math.min(PIECE_BYTES, bytes - at);
      read(file, at, buffer, 0, length);
      digest.update(buffer, 0, length);
    }
    return digest;
  }

  /** Reads a piece at a time, since the JDK stages each read in a native buffer of its size. */
  static void read(FileChannel file, long position, byte[] into, int offset, int length)
      throws IOException {
    for (int done = 0; done < length; ) {
      ByteBuffer window =
          ByteBuffer.wrap(into, offset + done, Math.min(PIECE_BYTES, length - done));
      int count = file.read(window, position + done);
      if (count < 0) {
        throw new IOException("it became shorter meanwhile");
      }
      done += count;
    }
  }

  /** Stands for the file on its topic. The digest is SHA-256, in hexadecimal. */
  record Offer(long transfer, long sizeBytes, String digest, String name) {
    static boolean isIn(Delivery delivery) {
      return delivery.length() > 0 && delivery.bytes()[delivery.offset()] == Envelope.FILE_OFFER;
    }

    static Offer decode(Delivery delivery) {
      WireReader in =
          new WireReader(delivery.bytes(), delivery.offset() + 1, delivery.length() - 1);
      return new Offer(
          in.i64(), in.offset(), HexFormat.of().formatHex(in.raw(DIGEST_BYTES)), in.string());
    }

    byte[] encode() {
      WireWriter out = new WireWriter().u8(Envelope.FILE_OFFER).i64(transfer).varint(sizeBytes);
      return out.raw(HexFormat.of().parseHex(digest)).string(name).toByteArray();
    }

    String piecesTopic() {
      return TOPICS + HexFormat.of().toHexDigits(transfer) + PIECES;
    }

    String reportsTopic() {
      return TOPICS + HexFormat.of().toHexDigits(transfer) + "/reports";
    }
  }

  /** A receiver's state. The order is that of the codes on the wire. */
  enum State {
    /** It has just taken the offer. */
    JOINED,
    FOLLOWING,
    /** This round has gone past what it holds. */
    BEHIND,
    WHOLE,
    FAILED,
    /** Its subscriber was closed. */
    LEFT
  }

  /** What one of a node's subscribers tells the sender. */
  @SuppressWarnings("EnumOrdinal")
  record Report(long subscriber, State state, long round, long heldBytes, String reason) {
    static Report decode(Message message) {
      WireReader in = message.envelope().bodyReader();
      long subscriber = in.varint();
      int state = in.u8();
      if (state >= State.values().length) {
        throw new MalformedException("unknown state");
      }
      return new Report(subscriber, State.values()[state], in.varint(), in.offset(), in.string());
    }

    byte[] encode() {
      WireWriter out = new WireWriter().u8(Envelope.PLAIN_BYTES).varint(subscriber);
      return out.u8(state.ordinal()).varint(round).varint(heldBytes).string(reason).toByteArray();
    }
  }
}
