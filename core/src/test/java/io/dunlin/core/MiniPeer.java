package io.dunlin.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * A second implementation of docs/wire-format.md, on the JDK alone: one unicast link to one
 * neighbour, whose datagrams all arrive, in order.
 */
final class MiniPeer {
  static final int HELLO = 1;
  static final int CHALLENGE = 2;
  static final int ECHO = 3;
  static final int INTRODUCTION = 6;
  static final int QUERY = 16;
  static final int ROUTED = 20;
  static final int DATA = 32;
  static final int OWN_DATA = 39;
  static final int WANT = 33;
  static final int INTEREST = 48;
  static final int NOTED = 50;
  static final int OFFER = 51;
  static final int PROGRESS = 52;

  static final int PLAIN = 1;
  static final int SOURCE = 2;
  static final int REPAIR = 3;
  static final int BROADCAST = 4;
  static final int ACK_NOW = 8;

  private static final int MAX_DATAGRAM_BYTES = 512;
  private static final byte[] LABEL = "dunlin".getBytes(UTF_8);
  private static final long NONCE = 0x1122334455667788L;

  /** Every number that this peer writes passes through here. */
  LongUnaryOperator twist = LongUnaryOperator.identity();

  /** The bodies of the frames that have come, routed ones too, by type. */
  private final Map<Integer, List<byte[]>> heard = new HashMap<>();

  private final byte[] mesh;
  private final byte[] meshKey;
  private final byte[] session;
  private final Consumer<byte[]> network;
  private final List<byte[]> block = new ArrayList<>();
  private static final int CHANNEL = 7;

  private final Map<Long, byte[]> theirSources = new HashMap<>();
  private byte[] theirSession = new byte[16];
  private long counter;
  private long sequence;
  private long top;
  private long theirChannel;
  private long theirSequence;
  private long theirTop;
  private int receivedBytes;

  boolean verified;
  int largestInvited = MAX_DATAGRAM_BYTES;
  int rowsChecked;
  long ackedTop;
  List<Long> ackedMissing = List.of();

  MiniPeer(String mesh, byte[] meshKey, byte[] session, Consumer<byte[]> network) {
    this.mesh = mesh.getBytes(UTF_8);
    this.meshKey = meshKey;
    this.session = session;
    this.network = network;
  }

  long id() {
    return ByteBuffer.wrap(session).getLong();
  }

  long theirId() {
    return ByteBuffer.wrap(theirSession).getLong();
  }

  long top() {
    return top;
  }

  List<ByteBuffer> heard(int type) {
    return heard.getOrDefault(type, List.of()).stream().map(ByteBuffer::wrap).toList();
  }

  Out out() {
    return new Out(twist);
  }

  Out frame(int type, Out body) {
    return out().u8(type).blob(body.bytes());
  }

  Out routed(int type, Out body) {
    return frame(ROUTED, out().u64(theirId()).u64(id()).u8(64).u8(1).add(frame(type, body)));
  }

  Out introduction() {
    Out body = out().fixed(MAX_DATAGRAM_BYTES, 2).var(1 << 20).string("mini");
    largestInvited = Math.max(largestInvited, ByteBuffer.wrap(body.bytes()).getChar());
    return frame(INTRODUCTION, body);
  }

  void greet() {
    sendOpen(out().u8(0).add(frame(HELLO, out().var(0))).bytes());
  }

  void sendOpen(byte[] plaintext) {
    Out header = new Out().u8(0xc8).raw(meshTag()).raw(session).var(++counter);
    send(header.bytes(), header.bytes(), plaintext);
  }

  void send(byte[] plaintext) {
    Out header = new Out().u8(0xca).fixed(id() >>> 32, 4).var(++counter);
    send(header.bytes(), header.u64(theirId()).bytes(), plaintext);
  }

  /**
   * A channel header, up to the fields that depend on its flags. The floor is the block's start.
   */
  Out header(int flags) {
    return out().u8(flags).var(CHANNEL).var(sequence++).var(top).var(block.size());
  }

  byte[] plain(Out frames) {
    return header(PLAIN).var(0).add(frames).bytes();
  }

  /** Numbers a source, which counts as lost unless the caller sends it. */
  byte[] source(Out frames) {
    if (block.size() == 64) {
      block.clear();
    }
    block.add(frames.bytes());
    top++;
    return header(SOURCE | ACK_NOW).u8(block.size()).var(0).add(frames).bytes();
  }

  byte[] repair(int row) {
    Out header = header(REPAIR | ACK_NOW).var(block.size()).u8(block.size()).u8(row).var(0);
    return header.raw(row(block, row)).bytes();
  }

  /** It claims a loss of one in four, so that the neighbour sends parity for it to check. */
  byte[] ack() {
    Out ack = header(PLAIN).var(1).var(theirChannel).var(theirSequence).var(0);
    return ack.fixed(receivedBytes, 4).var(0).var(theirTop).u8(64).u8(16).u8(0).bytes();
  }

  void receive(byte[] datagram) {
    ByteBuffer in = ByteBuffer.wrap(datagram);
    boolean open = u8(in) == 0xc8;
    byte[] tag = take(in, 4);
    if (open) {
      require(Arrays.equals(tag, meshTag()), "the mesh tag");
      theirSession = take(in, 16);
    }
    long theirCounter = var(in);
    Out associated = new Out().raw(Arrays.copyOf(datagram, in.position()));
    if (!open) {
      associated.u64(id());
    }
    ByteBuffer plaintext =
        ByteBuffer.wrap(
            gcm(Cipher.DECRYPT_MODE, theirSession, theirCounter, associated.bytes(), rest(in)));
    int flags = u8(plaintext);
    if (flags == 0) {
      onHandshake(plaintext);
    } else if (verified) {
      receivedBytes += datagram.length;
      onChannel(flags, plaintext);
    }
  }

  private void onHandshake(ByteBuffer frames) {
    List.of(CHALLENGE, ECHO, INTRODUCTION).forEach(heard::remove);
    onFrames(frames);
    verified |=
        !heard(INTRODUCTION).isEmpty()
            && heard(ECHO).stream().anyMatch(echo -> echo.getLong() == NONCE);
    for (ByteBuffer challenge : heard(CHALLENGE)) {
      require(challenge.getChar() == id() >>> 48, "the challenge's mark");
      Out answer = out().u8(0).add(frame(ECHO, out().u64(challenge.getLong())));
      if (!verified) {
        answer.add(frame(CHALLENGE, out().fixed(theirId() >>> 48, 2).u64(NONCE)));
      }
      sendOpen(answer.add(introduction()).bytes());
    }
  }

  private void onChannel(int flags, ByteBuffer in) {
    int kind = flags & 3;
    theirChannel = var(in);
    theirSequence = var(in);
    theirTop = var(in);
    long floor = theirTop - var(in);
    long start = kind == REPAIR ? theirTop - var(in) : floor;
    int count = kind == PLAIN ? 0 : u8(in);
    int row = kind == REPAIR ? u8(in) : 0;
    for (long acks = var(in); acks > 0; acks--) {
      onAck(in);
    }
    byte[] payload = rest(in);
    if (kind == REPAIR) {
      List<byte[]> covered = new ArrayList<>();
      for (long number = start; number < start + count; number++) {
        covered.add(theirSources.get(number));
      }
      require(Arrays.equals(payload, row(covered, row)), "a repair row");
      rowsChecked++;
    } else {
      if (kind == SOURCE) {
        theirSources.put(theirTop - 1, payload);
      }
      onFrames(ByteBuffer.wrap(payload));
    }
    if (kind != PLAIN || (flags & ACK_NOW) != 0) {
      send(ack());
    }
  }

  private void onAck(ByteBuffer in) {
    var(in); // Which channel.
    var(in); // Sequence.
    var(in); // Delay.
    take(in, 4); // Bytes.
    ackedMissing = ranges(in);
    ackedTop = var(in) + (ackedMissing.isEmpty() ? 0 : ackedMissing.get(ackedMissing.size() - 1));
    take(in, 3); // Loss, burst and pace.
  }

  private void onFrames(ByteBuffer in) {
    while (in.hasRemaining()) {
      int type = u8(in);
      byte[] body = blob(in);
      heard.computeIfAbsent(type, unused -> new ArrayList<>()).add(body);
      if (type == ROUTED && ByteBuffer.wrap(body).getLong() == id()) {
        onFrames(ByteBuffer.wrap(body).position(18));
      }
    }
  }

  private void send(byte[] header, byte[] associated, byte[] plaintext) {
    byte[] sealed = gcm(Cipher.ENCRYPT_MODE, session, counter, associated, plaintext);
    network.accept(new Out().raw(header).raw(sealed).bytes());
  }

  byte[] meshTag() {
    return Arrays.copyOf(hkdf(LABEL, mesh, LABEL), 4);
  }

  byte[] key(byte[] sessionId, long counter) {
    return hkdf(
        sessionId, meshKey, new Out().raw(LABEL).u8(2).u64(counter >> 22).raw(mesh).bytes());
  }

  void skipCounters(long count) {
    counter += count;
  }

  private byte[] gcm(int mode, byte[] sessionId, long counter, byte[] associated, byte[] input) {
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      cipher.init(
          mode,
          new SecretKeySpec(key(sessionId, counter), "AES"),
          new GCMParameterSpec(128, new Out().fixed(0, 4).u64(counter).bytes()));
      cipher.updateAAD(associated);
      return cipher.doFinal(input);
    } catch (GeneralSecurityException e) {
      throw new AssertionError("the seal differs from the document", e);
    }
  }

  /** The first 32 bytes, which is all that the wire needs. */
  private static byte[] hkdf(byte[] salt, byte[] input, byte[] info) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(salt, "HmacSHA256"));
      mac.init(new SecretKeySpec(mac.doFinal(input), "HmacSHA256"));
      return mac.doFinal(new Out().raw(info).u8(1).bytes());
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  static byte[] row(List<byte[]> sources, int row) {
    byte[] sum = new byte[2 + sources.stream().mapToInt(it -> it.length).max().orElse(0)];
    for (int i = 0; i < sources.size(); i++) {
      int factor = 1;
      while (multiply(factor, (64 + row) ^ i) != (64 ^ i)) {
        factor++;
      }
      byte[] symbol = new Out().fixed(sources.get(i).length, 2).raw(sources.get(i)).bytes();
      for (int at = 0; at < symbol.length; at++) {
        sum[at] ^= (byte) multiply(factor, symbol[at] & 0xff);
      }
    }
    return sum;
  }

  private static int multiply(int a, int b) {
    int product = 0;
    for (; b != 0; b >>= 1, a = (a << 1) ^ (a < 0x80 ? 0 : 0x11d)) {
      product ^= (b & 1) * a;
    }
    return product;
  }

  static byte[] topicFilter(String topic, int salt, int bitBytes) {
    byte[] filter = new byte[1 + bitBytes];
    filter[0] = (byte) salt;
    byte[] text = topic.getBytes(UTF_8);
    long prefix = (0xcbf29ce484222325L ^ salt) * 0x100000001b3L;
    for (int i = 0; i < text.length; i++) {
      prefix = (prefix ^ (text[i] & 0xff)) * 0x100000001b3L;
      if (text[i] == '/' || i == text.length - 1) {
        long hash = (prefix ^ (prefix >>> 32)) * 0x9e3779b97f4a7c15L;
        hash ^= hash >>> 32;
        for (int shift = 0; shift < 64; shift += 16) {
          int bit = (int) ((((hash >>> shift) & 0xffff) * 8 * bitBytes) >> 16);
          filter[1 + bit / 8] |= (byte) (1 << (bit % 8));
        }
      }
    }
    return filter;
  }

  static int u8(ByteBuffer in) {
    return in.get() & 0xff;
  }

  static long var(ByteBuffer in) {
    int first = u8(in);
    return first < 0x80 ? first : (first & 0x7f) | (var(in) << 7);
  }

  static byte[] take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  static byte[] blob(ByteBuffer in) {
    return take(in, (int) var(in));
  }

  static byte[] rest(ByteBuffer in) {
    return take(in, in.remaining());
  }

  /** Starts and ends, in turn. */
  static List<Long> ranges(ByteBuffer in) {
    List<Long> bounds = new ArrayList<>();
    long at = 0;
    for (long left = 2 * var(in); left > 0; left--) {
      at += var(in);
      bounds.add(at);
    }
    return bounds;
  }

  private static void require(boolean agrees, String what) {
    if (!agrees) {
      throw new AssertionError(what + " differs from the document");
    }
  }

  /** Writes the document's primitives. */
  static final class Out {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final LongUnaryOperator twist;

    Out() {
      this(LongUnaryOperator.identity());
    }

    private Out(LongUnaryOperator twist) {
      this.twist = twist;
    }

    Out fixed(long value, int width) {
      byte[] whole = ByteBuffer.allocate(8).putLong(twist.applyAsLong(value)).array();
      return raw(Arrays.copyOfRange(whole, 8 - width, 8));
    }

    Out u8(int value) {
      return fixed(value, 1);
    }

    Out u64(long value) {
      return fixed(value, 8);
    }

    Out var(long... values) {
      for (long value : values) {
        long left = twist.applyAsLong(value);
        for (; left >>> 7 != 0; left >>>= 7) {
          bytes.write((int) (left | 0x80));
        }
        bytes.write((int) left);
      }
      return this;
    }

    Out raw(byte[] more) {
      bytes.writeBytes(more);
      return this;
    }

    Out add(Out more) {
      return raw(more.bytes());
    }

    Out blob(byte[] more) {
      return var(more.length).raw(more);
    }

    Out string(String text) {
      return blob(text.getBytes(UTF_8));
    }

    byte[] bytes() {
      return bytes.toByteArray();
    }
  }
}
