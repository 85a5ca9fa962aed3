package io.dunlin.core.lock.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.Seeds;
import io.dunlin.core.lock.LockRequest;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Protocol;
import io.dunlin.core.lock.Safeguards;
import io.dunlin.core.lock.table.Standing.Status;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TableTest {
  private static final NodeId NODE = new NodeId(1);
  private static final Op.Take TAKE = new Op.Take(1, "n", LockRequest.of(LockSpec.mutex("dock")));

  private final Table table = new Table(Safeguards.ALL);

  @Test
  void aLateCopyOfAServedRequestTakesNoPlace() {
    assertThat(apply(1, TAKE)).containsExactly(Status.GRANTED);
    assertThat(apply(3, new Op.Release(1, Op.Parting.ABRUPT))).containsExactly(Status.GONE);
    assertThat(apply(2, TAKE)).containsExactly(Status.GONE);
    assertThat(table.places()).isEmpty();
  }

  @Test
  void aReleaseThatOvertakesItsRequestCancelsIt() {
    apply(2, new Op.Release(1, Op.Parting.ABRUPT));
    assertThat(apply(1, TAKE)).containsExactly(Status.GONE);
  }

  @Test
  void aLapseIsVoidAfterALaterRenewal() {
    apply(1, TAKE);
    apply(2, new Op.Renew(1, true));
    apply(1, new Op.Lapse(1, Op.Forfeit.LEASE));
    apply(2, new Op.Lapse(1, Op.Forfeit.TURN));
    assertThat(table.places()).hasSize(1);
    apply(2, new Op.Lapse(1, Op.Forfeit.LEASE));
    assertThat(table.places()).isEmpty();
  }

  @Test
  void aTableRestoredAtAnyPointGoesOnExactlyAsOneThatWasNot() {
    Seeds.forEach(
        150,
        random -> {
          Table steady = new Table(Safeguards.ALL);
          Table restored = new Table(Safeguards.ALL);
          for (int step = 1; step <= 200; step++) {
            Command command = draw(random, steady, step);
            steady.apply(command);
            restored.apply(Command.read(new WireReader(bytes(command))));
            assertThat(restored.snapshot()).isEqualTo(steady.snapshot());
            if (random.nextInt(5) == 0) {
              restored = new Table(Safeguards.ALL);
              restored.restore(steady.snapshot());
            }
          }
        });
  }

  @Test
  void aDamagedCommandIsMalformedOrLeavesATableThatCanBeRestored() {
    Seeds.forEach(
        100,
        random -> {
          Table fuzzed = new Table(Safeguards.ALL);
          for (int step = 1; step <= 200; step++) {
            byte[] bytes = bytes(draw(random, fuzzed, step));
            bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
            try {
              fuzzed.apply(Command.read(new WireReader(bytes)));
            } catch (MalformedException refused) {
              // As it may be.
            }
          }
          Table restored = new Table(Safeguards.ALL);
          restored.restore(fuzzed.snapshot());
          assertThat(restored.snapshot()).isEqualTo(fuzzed.snapshot());
        });
  }

  private List<Status> apply(long stamp, Op op) {
    List<Status> told = new ArrayList<>();
    table.observe(
        new Table.Observer() {
          @Override
          public void tell(NodeId node, Standing standing) {
            told.add(standing.status());
          }
        });
    table.apply(new Command(NODE, stamp, op));
    return told;
  }

  private static byte[] bytes(Command command) {
    WireWriter out = new WireWriter();
    command.write(out);
    return out.toByteArray();
  }

  private static Command draw(Random random, Table table, int step) {
    List<Place> places = List.copyOf(table.places());
    if (places.size() < random.nextInt(1, 16)) {
      return new Command(
          new NodeId(random.nextInt(3)), step, new Op.Take(step, "n", request(random)));
    }
    Place place = places.get(random.nextInt(places.size()));
    long number = place.id().number();
    Op op =
        switch (random.nextInt(8)) {
          case 0, 1, 2 -> new Op.Renew(number, place.holds());
          case 3, 4 -> new Op.Release(number, List.of(Op.Parting.values()).get(random.nextInt(3)));
          case 5 -> new Op.Away(number, 1000);
          case 6 -> new Op.Lapse(number, List.of(Op.Forfeit.values()).get(random.nextInt(3)));
          default -> new Op.Force(step, lock(random).name(), "", "operator", "stuck");
        };
    return new Command(place.id().node(), op instanceof Op.Lapse ? place.stamp() : step, op);
  }

  private static LockRequest request(Random random) {
    LockSpec first = lock(random);
    LockSpec second = lock(random);
    if (random.nextInt(5) == 0) {
      return LockRequest.of(first).withProtocol(Protocol.TOKEN);
    }
    boolean both = random.nextBoolean() && !first.name().equals(second.name());
    return (both ? LockRequest.of(first, second) : LockRequest.of(first))
        .withPinned(random.nextBoolean())
        .withOnlyIfFree(random.nextInt(8) == 0);
  }

  private static LockSpec lock(Random random) {
    return switch (random.nextInt(4)) {
      case 0 -> LockSpec.mutex("dock");
      case 1 -> LockSpec.semaphore("charger", random.nextInt(10) == 0 ? 2 : 3);
      default ->
          LockSpec.group("lane", List.of("", "north", "north", "south").get(random.nextInt(4)));
    };
  }
}
