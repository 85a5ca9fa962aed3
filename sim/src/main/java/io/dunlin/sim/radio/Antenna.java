package io.dunlin.sim.radio;

import io.dunlin.sim.move.Mobility;
import io.dunlin.sim.move.Position;
import io.dunlin.sim.net.Address;
import io.dunlin.sim.net.Loss;
import io.dunlin.sim.time.EventLoop;
import io.dunlin.sim.time.Timer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Where one station is, and whom its signal reaches. Reach is decided as a frame starts. */
final class Antenna {
  private final Medium medium;
  private final EventLoop loop;
  private final SplittableRandom random;
  private final Station station;
  private final Timer frameEnd;
  private final List<Station> decoding = new ArrayList<>();
  private final List<Station> onlySensing = new ArrayList<>();

  /** By the receiver's host number, and never iterated. */
  private final Map<Integer, Loss.Channel> lossByHost = new HashMap<>();

  private Mobility mobility;
  private Address frameTo;

  /** All stations that could come within carrier sense before the list expires. */
  private final List<Station> nearby = new ArrayList<>();

  private long nearbyExpiresNanos;
  private long nearbyLayout = -1;

  Antenna(
      Medium medium, EventLoop loop, SplittableRandom random, Station station, Mobility mobility) {
    this.medium = medium;
    this.loop = loop;
    this.random = random;
    this.station = station;
    this.mobility = mobility;
    this.frameTo = medium.group();
    this.frameEnd = loop.timer(this::endFrame);
  }

  Position position() {
    return mobility.position(loop.nowNanos());
  }

  void follow(Mobility track) {
    mobility = track;
    medium.onLayoutChange(track);
  }

  boolean radiating() {
    return frameEnd.isSet();
  }

  void radiate(Address to, long nanos) {
    double range = medium.radio().rangeMetres();
    double senseRange = medium.radio().senseRangeMetres();
    Position here = position();
    refreshNearby(here, senseRange);
    for (Station other : nearby) {
      double distanceSquared = here.distanceSquared(other.position());
      if (distanceSquared <= senseRange * senseRange) {
        (distanceSquared <= range * range ? decoding : onlySensing).add(other);
        other.onSignalStart(station);
      }
    }
    frameTo = to;
    frameEnd.set(loop.nowNanos() + nanos);
  }

  private void endFrame() {
    for (Station other : decoding) {
      other.onSignalEnd(station, frameTo, true);
    }
    for (Station other : onlySensing) {
      other.onSignalEnd(station, frameTo, false);
    }
    decoding.clear();
    onlySensing.clear();
    station.onRadiated();
  }

  /** Spares most frames a look at every station, which would dominate a large simulation. */
  private void refreshNearby(Position here, double senseRange) {
    if (nearbyLayout == medium.layout() && loop.nowNanos() < nearbyExpiresNanos) {
      return;
    }
    double margin = senseRange / 4;
    double reach = senseRange + margin;
    nearby.clear();
    for (Station other : medium.stations()) {
      if (other != station && here.distanceSquared(other.position()) <= reach * reach) {
        nearby.add(other);
      }
    }
    nearbyLayout = medium.layout();
    // Among static stations this is infinite, which the cast turns into the largest long.
    nearbyExpiresNanos = (long) (loop.nowNanos() + 1e9 * margin / (2 * medium.maxSpeed()));
  }

  void lossTo(Station receiver, Loss model) {
    lossByHost.put(receiver.address().host(), model.open(random.split()));
  }

  void forgetLoss() {
    lossByHost.clear();
  }

  boolean losesTo(Station receiver) {
    return lossByHost
        .computeIfAbsent(receiver.address().host(), host -> medium.loss().open(random.split()))
        .drops(loop.nowNanos());
  }
}
