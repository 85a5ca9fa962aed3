package io.dunlin.sim.move;

/** A point on the plane, in metres. */
public record Position(double x, double y) {
  public double distanceSquared(Position other) {
    double dx = x - other.x;
    double dy = y - other.y;
    return dx * dx + dy * dy;
  }

  public double distance(Position other) {
    return StrictMath.sqrt(distanceSquared(other));
  }
}
