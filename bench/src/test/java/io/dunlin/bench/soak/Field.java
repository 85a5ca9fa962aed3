package io.dunlin.bench.soak;

import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Medium;
import java.awt.geom.Point2D;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hosts that wander between random waypoints in a unit square, and hear those within range. */
final class Field {
  private static final double NEIGHBOURS = 4;
  private static final double RANGES_PER_SECOND = 0.02;

  private final List<Host> hosts;
  private final Medium radio;
  private final SplittableRandom random;
  private final double range;
  private final Point2D[] places;
  private final Point2D[] waypoints;
  private final boolean[][] linked;
  private int linkChanges;

  Field(List<Host> hosts, Medium radio, SplittableRandom random) {
    this.hosts = hosts;
    this.radio = radio;
    this.random = random;
    range = Math.sqrt(NEIGHBOURS / (Math.PI * hosts.size()));
    places = Stream.generate(this::anywhere).limit(hosts.size()).toArray(Point2D[]::new);
    waypoints = Stream.generate(this::anywhere).limit(hosts.size()).toArray(Point2D[]::new);
    linked = new boolean[hosts.size()][hosts.size()];
    move(0);
    linkChanges = 0;
  }

  void move(double seconds) {
    double stride = seconds * RANGES_PER_SECOND * range;
    for (int i = 0; i < places.length; i++) {
      double left = places[i].distance(waypoints[i]);
      if (left <= stride) {
        waypoints[i] = anywhere();
      } else {
        places[i].setLocation(
            places[i].getX() + (waypoints[i].getX() - places[i].getX()) * stride / left,
            places[i].getY() + (waypoints[i].getY() - places[i].getY()) * stride / left);
      }
      for (int j = 0; j < i; j++) {
        link(i, j, places[i].distance(places[j]) <= range);
      }
    }
  }

  /** Ends every partition, by linking each host to the nearest of those before it. */
  void join() {
    for (int i = 1; i < places.length; i++) {
      Point2D place = places[i];
      Comparator<Integer> nearest = Comparator.comparingDouble(j -> place.distance(places[j]));
      link(i, IntStream.range(0, i).boxed().min(nearest).orElseThrow(), true);
    }
  }

  int linkChanges() {
    return linkChanges;
  }

  private void link(int later, int earlier, boolean wanted) {
    if (linked[later][earlier] == wanted) {
      return;
    }
    linked[later][earlier] = wanted;
    linkChanges++;
    if (wanted) {
      radio.connect(hosts.get(later), hosts.get(earlier));
    } else {
      radio.cut(hosts.get(later), hosts.get(earlier));
    }
  }

  private Point2D anywhere() {
    return new Point2D.Double(random.nextDouble(), random.nextDouble());
  }
}
