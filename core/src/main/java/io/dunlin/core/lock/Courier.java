package io.dunlin.core.lock;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.route.Router;
import io.dunlin.core.wire.Frame;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.RouteFrames.Routed;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.zip.CRC32C;

/**
 * Carries the lock layer's frames, of any size, to any node, this one included. Like the router it
 * promises nothing. Pieces are named by their frame's checksum, so those of a repeat add up.
 */
public final class Courier {
  private static final int MAX_FRAME_BYTES = 256 << 10;
  private static final int WHOLE_BODY_BYTES = Routed.MAX_FRAMES_BYTES - 3;
  private static final int PIECE_BYTES = WHOLE_BODY_BYTES - 10;
  private static final int MAX_ASSEMBLIES = 64;

  private record Message(FrameType type, WireWriter body) implements Frame {
    @Override
    public void writeBody(WireWriter out) {
      out.raw(body.array(), 0, body.size());
    }
  }

  private record Key(NodeId from, int checksum, int length) {}

  private static final class Assembly {
    final byte[] frame;
    final BitSet held = new BitSet();

    Assembly(int length) {
      frame = new byte[length];
    }
  }

  private final Context context;
  private final NodeId self;
  private final Router router;
  private final Map<Key, Assembly> assemblies = new LinkedHashMap<>();
  private final Queue<byte[]> toSelf = new ArrayDeque<>();
  private final Timer loopback;

  public Courier(LockEnvironment environment) {
    context = environment.context();
    self = environment.self();
    router = environment.router();
    loopback = context.timer(this::loopBack);
    router.frames().on(FrameType.LOCK_PIECE, this::onPiece);
  }

  public void send(NodeId to, FrameType type, WireWriter body) {
    Message message = new Message(type, body);
    if (to.equals(self)) {
      toSelf.add(message.encode());
      loopback.setSoon();
    } else if (body.size() <= WHOLE_BODY_BYTES) {
      router.send(to, message);
    } else {
      sendPieces(to, message.encode());
    }
  }

  private void loopBack(long now) {
    for (byte[] frame = toSelf.poll(); frame != null; frame = toSelf.poll()) {
      router.frames().dispatch(self, new WireReader(frame), now);
    }
  }

  private void sendPieces(NodeId to, byte[] frame) {
    int checksum = checksum(frame);
    for (int at = 0; at < frame.length; at += PIECE_BYTES) {
      WireWriter piece = new WireWriter(WHOLE_BODY_BYTES);
      piece.i32(checksum).varint(frame.length).varint(at / PIECE_BYTES);
      piece.raw(frame, at, Math.min(PIECE_BYTES, frame.length - at));
      router.send(to, new Message(FrameType.LOCK_PIECE, piece));
    }
  }

  private void onPiece(NodeId from, WireReader in, long now) {
    Key key = new Key(from, in.i32(), in.varint(MAX_FRAME_BYTES));
    int pieces = (key.length() + PIECE_BYTES - 1) / PIECE_BYTES;
    int index = in.varint(pieces - 1);
    int length = Math.min(PIECE_BYTES, key.length() - index * PIECE_BYTES);
    int start = in.skip(length);
    Assembly assembly = assemblies.computeIfAbsent(key, unused -> new Assembly(key.length()));
    System.arraycopy(in.array(), start, assembly.frame, index * PIECE_BYTES, length);
    assembly.held.set(index);
    if (assembly.held.cardinality() == pieces) {
      assemblies.remove(key);
      if (checksum(assembly.frame) != key.checksum()) {
        throw new MalformedException("pieces of different frames");
      }
      router.frames().dispatch(from, new WireReader(assembly.frame), now);
    } else if (assemblies.size() > MAX_ASSEMBLIES) {
      assemblies.remove(assemblies.keySet().iterator().next());
      context.count(Counter.DROP_OVERFLOW);
    }
  }

  private static int checksum(byte[] frame) {
    CRC32C crc = new CRC32C();
    crc.update(frame);
    return (int) crc.getValue();
  }
}
