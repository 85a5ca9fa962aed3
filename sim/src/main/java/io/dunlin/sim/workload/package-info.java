/** Simulated applications, and the checker that holds the core to the Topic promise. */
@NullMarked
package io.dunlin.sim.workload;

import org.jspecify.annotations.NullMarked;
