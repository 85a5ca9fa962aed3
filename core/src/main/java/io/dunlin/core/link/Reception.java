package io.dunlin.core.link;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Counters;
import io.dunlin.core.base.Trouble.Kind;
import io.dunlin.core.base.Troubles;
import io.dunlin.core.link.Handshakes.Carrier;
import io.dunlin.core.wire.ChannelHeader;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.SealHeader;
import io.dunlin.core.wire.SealHeader.Form;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The one way in: it opens each datagram or drops it, counting the reason. */
final class Reception {
  private final MeshKeys keys;
  private final NodeId self;
  private final Neighbours neighbours;
  private final Handshakes handshakes;
  private final Counters counters;
  private final Troubles troubles;
  private final WireWriter plaintext = new WireWriter();

  Reception(
      MeshKeys keys, NodeId self, Neighbours neighbours, Handshakes handshakes, Context context) {
    this.keys = keys;
    this.self = self;
    this.neighbours = neighbours;
    this.handshakes = handshakes;
    counters = context.counters();
    troubles = context.troubles();
  }

  void onDatagram(Endpoint from, byte[] datagram, int length, long now) {
    Counter dropped;
    try {
      dropped =
          length > 0 && SealHeader.isOtherVersion(datagram[0])
              ? Counter.DROP_VERSION
              : accept(from, new WireReader(datagram, 0, length), now);
    } catch (MalformedException e) {
      dropped = Counter.DROP_MALFORMED;
    }
    if (dropped != null) {
      counters.increment(dropped);
      if (dropped == Counter.DROP_VERSION) {
        note(Kind.OTHER_VERSION, from, "version " + SealHeader.versionOf(datagram[0]), now);
      } else if (dropped == Counter.DROP_FOREIGN_MESH) {
        note(Kind.OTHER_MESH, from, "", now);
      }
    }
  }

  private void note(Kind kind, Endpoint from, String detail, long now) {
    troubles.note(kind, from.toString(), detail, 1, now);
  }

  /** Returns why the datagram was dropped, if it was. */
  private @Nullable Counter accept(Endpoint from, WireReader datagram, long now) {
    int length = datagram.remaining();
    SealHeader header = SealHeader.read(datagram);
    boolean open = header.form() == Form.OPEN;
    if (datagram.remaining() <= SessionCipher.TAG_BYTES) {
      return Counter.DROP_MALFORMED;
    }
    if (open && header.meshTag() != keys.tag()) {
      return Counter.DROP_FOREIGN_MESH;
    }
    if (header.sessionTag() == self.tag() && header.form() != Form.DIRECT) {
      return null; // Our own broadcast, looped back.
    }
    Link link = neighbours.at(from);
    Session session =
        link != null && link.node().tag() == header.sessionTag()
            ? link.session()
            : neighbours.session(header.sessionTag());
    if (session != null && open && !Arrays.equals(session.cipher().sessionId(), header.session())) {
      session = null;
    }
    if (session == null && !open) {
      return Counter.DROP_UNVERIFIED;
    }
    SessionCipher cipher =
        session != null ? session.cipher() : new SessionCipher(keys, header.session());
    NodeId recipient = header.form() == Form.DIRECT ? self : null;
    if (!cipher.open(header.counter(), recipient, datagram, plaintext)) {
      // A known session has this key, and may have sealed that for this node's last life.
      if (session == null) {
        note(Kind.OTHER_KEY, from, "", now);
      }
      return Counter.DROP_FORGED;
    }
    if (session != null && !session.replays().isFresh(header.counter())) {
      // What was sent just before the echo may arrive just after it, and is no replay.
      return session.replays().isBeforeFloor(header.counter())
          ? Counter.DROP_UNVERIFIED
          : Counter.DROP_REPLAYED;
    }

    // From a new address the counter is not recorded, or a copy raced from elsewhere would shut
    // out the original.
    Link verified = link != null && link.session().equals(session) ? link : null;
    if (verified != null) {
      verified.session().replays().record(header.counter());
      counters.increment(Counter.DATAGRAMS_RECEIVED);
      counters.add(Counter.BYTES_RECEIVED, length);
    }
    if (verified == null || !verified.isUp()) {
      note(Kind.UNANSWERED, from, "", now);
    }
    WireReader contents = new WireReader(plaintext.array(), 0, plaintext.size());
    int flags = contents.u8();
    ChannelHeader channel =
        flags == ChannelHeader.HANDSHAKE ? null : ChannelHeader.read(flags, self.tag(), contents);
    if (verified != null && channel == null && !open) {
      verified.pathSize().onDatagram(contents, length, now);
      return null;
    }
    Carrier carrier =
        channel == null
            ? Carrier.HANDSHAKE
            : channel.has(ChannelHeader.BROADCAST) ? Carrier.BROADCAST : Carrier.UNICAST;
    WireReader forHandshake =
        new WireReader(contents.array(), contents.position(), open ? contents.remaining() : 0);
    if (verified != null && channel != null) {
      verified.intake().onDatagram(channel, contents, length, now);
      if (!open && (verified.isUp() || neighbours.at(from) == null)) {
        return null;
      }
    }
    boolean known = handshakes.onFrames(from, cipher, header.counter(), carrier, forHandshake, now);
    return known ? null : Counter.DROP_UNVERIFIED;
  }
}
