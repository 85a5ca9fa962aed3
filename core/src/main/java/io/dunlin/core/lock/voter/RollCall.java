package io.dunlin.core.lock.voter;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.link.RoundTrip;
import io.dunlin.core.lock.table.Command;
import io.dunlin.core.lock.table.Op;
import io.dunlin.core.lock.table.Place;
import io.dunlin.core.lock.table.Standing;
import io.dunlin.core.lock.table.Standing.Status;
import io.dunlin.core.lock.table.Table;
import io.dunlin.core.wire.WireWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Calls the waiters that are next in line, and has those that do not answer passed over until they
 * do. A grant to one that had died or lost its route would keep the lock idle for a whole lease.
 */
final class RollCall {
  private static final long LEAST_PATIENCE = SECOND;

  private record Call(Timer timer, long madeAt) {}

  private final Context context;
  private final Consumer<Command> log;
  private final Table.Observer voice;
  private final RoundTrip roundTrip = new RoundTrip(LEAST_PATIENCE / 2);
  private final Map<Place.Id, Call> calls = new LinkedHashMap<>();

  RollCall(Context context, Consumer<Command> log, Table.Observer voice) {
    this.context = context;
    this.log = log;
    this.voice = voice;
  }

  void call(Place place, long heardAt, long now) {
    long patience = Math.max(LEAST_PATIENCE, 3 * roundTrip.smoothed() / 2);
    Place.Id id = place.id();
    if (now - heardAt < patience || calls.containsKey(id)) {
      return;
    }
    Command lapse =
        new Command(id.node(), place.stamp(), new Op.Lapse(id.number(), Op.Forfeit.TURN));
    Timer timer = context.timer(at -> log.accept(lapse));
    timer.set(now + patience);
    calls.put(id, new Call(timer, now));
    voice.tell(
        id.node(), Standing.of(id.number(), place.stamp(), Status.CALLED, new WireWriter(0)));
  }

  void onHeard(Place place, long now) {
    Call call = calls.get(place.id());
    if (call != null && !place.isAway()) {
      roundTrip.add(now - call.madeAt());
    }
    forget(place);
  }

  void forget(Place place) {
    Call call = calls.remove(place.id());
    if (call != null) {
      call.timer().cancel();
    }
  }

  void stop() {
    calls.values().forEach(call -> call.timer().cancel());
  }
}
