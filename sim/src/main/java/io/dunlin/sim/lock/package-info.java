/** Simulated users of locks, and the checker that holds their history to the Lock promise. */
@NullMarked
package io.dunlin.sim.lock;

import org.jspecify.annotations.NullMarked;
