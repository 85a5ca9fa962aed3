package io.dunlin.sim.swarm;

import java.util.List;

/** What a lock storm dwells on. Faults at random seldom line up as the narrowest races need. */
enum LockTheme {
  /** Any faults at any time. */
  MIXED,
  /** Holders are cut off or paused for longer than their leases. */
  STRANDING,
  /** Disks are slow, and the power fails just after grants. */
  AMNESIA,
  /** Disks are slow, and nodes fall silent for about a lease. */
  SLUGGISH,
  /** A voter is wiped while another has fallen behind, and then only those two can talk. */
  WIPING;

  /** Seeds this far apart have the same theme. */
  static final int PERIOD = 8;

  static LockTheme of(long seed) {
    return List.of(MIXED, MIXED, MIXED, MIXED, STRANDING, AMNESIA, SLUGGISH, WIPING)
        .get(Math.floorMod(seed, PERIOD));
  }
}
