/** Where nodes are, as a function of time. */
@NullMarked
package io.dunlin.sim.move;

import org.jspecify.annotations.NullMarked;
