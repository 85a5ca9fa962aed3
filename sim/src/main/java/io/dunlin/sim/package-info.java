/** The driver that runs the core in virtual time. Start from {@link io.dunlin.sim.Simulation}. */
@NullMarked
package io.dunlin.sim;

import org.jspecify.annotations.NullMarked;
