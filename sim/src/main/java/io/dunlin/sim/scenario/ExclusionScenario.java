package io.dunlin.sim.scenario;

import io.dunlin.core.lock.Protocol;
import java.time.Duration;

/**
 * The experiment of the thesis on l-exclusion: 30 nodes with a range of 250 m in 1000 by 1000 m
 * share a semaphore of 6 permits. An idle node asks at a rate of 0.04 a unit, and holds for one
 * unit. Every run of one seed has the same movement and crashes, whatever the protocol.
 *
 * @param crashRate crashes and recoveries per unit, with at most 5 nodes down; the thesis has up to
 *     0.05
 * @param unit what the thesis's unit of time stands for
 * @param radio whether nodes share an 802.11 channel; otherwise, as in the thesis, each hop takes
 *     one unit and nothing collides
 * @param units how long requests are made and counted; the thesis has 5,000
 */
public record ExclusionScenario(
    Motion motion, double crashRate, Duration unit, boolean radio, int units) {

  static final int NODES = 30;
  static final int PERMITS = 6;
  static final int VOTERS = 3;
  static final double SIDE_METRES = 1000;
  static final double RANGE_METRES = 250;
  static final double TOP_METRES_PER_UNIT = 2;
  static final double REQUEST_RATE = 0.04;
  static final int EXPIRY_UNITS = 600;

  /** The thesis's levels of mobility. */
  public enum Motion {
    ZERO(0),
    LOW(0.1),
    HIGH(1);

    final double movingShare;

    Motion(double movingShare) {
      this.movingShare = movingShare;
    }
  }

  /** Fails if the run breaks exclusion or fencing. */
  public ExclusionResult run(Protocol protocol, long seed) {
    return new ExclusionRun(this, protocol, seed).run();
  }
}
