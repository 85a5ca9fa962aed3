package io.dunlin.sim.move;

import java.util.SplittableRandom;

/** One node's way through a {@link RandomWaypoint} field, drawn a leg at a time. */
final class Track implements Mobility {
  private final RandomWaypoint field;
  private final SplittableRandom random;
  private Position from;
  private Position to;
  private long departNanos;
  private long travelNanos;
  private long nextDepartNanos;

  Track(RandomWaypoint field, SplittableRandom random, Position start) {
    this.field = field;
    this.random = random;
    this.from = start;
    this.to = start;
  }

  @Override
  public Position position(long nowNanos) {
    while (nowNanos >= nextDepartNanos) {
      drawLeg();
    }
    double done = Math.min(1, (double) (nowNanos - departNanos) / travelNanos);
    return new Position(
        from.x() + done * (to.x() - from.x()), from.y() + done * (to.y() - from.y()));
  }

  @Override
  public double maxSpeed() {
    return field.maxSpeed();
  }

  private void drawLeg() {
    from = to;
    to = field.anywhere(random);
    double slowest = Math.max(field.minSpeed(), Math.min(RandomWaypoint.SPEED_FLOOR, maxSpeed()));
    double speed = slowest + random.nextDouble() * (maxSpeed() - slowest);
    departNanos = nextDepartNanos;
    travelNanos = 1 + (long) (1e9 * from.distance(to) / speed);
    nextDepartNanos = departNanos + travelNanos + field.pause().toNanos();
  }
}
