package io.dunlin.core.lock.walk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.wire.Frame;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class WalkerTest {
  @Test
  void theLargestFitsAnyLinkAndRemembersAWholeRoster() {
    Walker walker = largest();
    assertThat(walker.encode().length).isLessThanOrEqualTo(Frame.SAFE_BYTES);
    Walker read = Walker.read(new WireReader(body(walker)));
    assertThat(read.trail.size()).isGreaterThanOrEqualTo(Roster.MAX_MEMBERS);
    assertThat(read.encode()).isEqualTo(walker.encode());

    walker.objection = new Walker.Objection("n".repeat(64), LockSpec.MAX_PERMITS);
    assertThat(walker.encode().length).isLessThanOrEqualTo(Frame.SAFE_BYTES);
    assertThat(Walker.read(new WireReader(body(walker))).objection).isEqualTo(walker.objection);
  }

  @Test
  void oneThatIsCutShortIsMalformed() {
    byte[] whole = body(largest());
    for (int length = 0; length < whole.length; length++) {
      WireReader part = new WireReader(Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> Walker.read(part)).isInstanceOf(MalformedException.class);
    }
  }

  private static Walker largest() {
    long most = WireReader.MAX_OFFSET;
    Bid bid = new Bid(-1, LockSpec.MAX_PERMITS, -1, most, Roster.MAX_MEMBERS - 1);
    Walker walker = new Walker(new Walker.Lap(new NodeId(-1), most, most), -1, bid, new Trail(7));
    walker.clock = most;
    walker.hops = Walker.horizon(1000);
    walker.permitted.set(0, Roster.MAX_MEMBERS);
    walker.refused.set(0, Roster.MAX_MEMBERS);
    walker.required.set(0, Roster.MAX_MEMBERS);
    new SplittableRandom(1).longs(1000).forEach(bits -> walker.trail.visit(new NodeId(bits)));
    return walker;
  }

  private static byte[] body(Walker walker) {
    WireWriter out = new WireWriter();
    walker.writeBody(out);
    return out.toByteArray();
  }
}
