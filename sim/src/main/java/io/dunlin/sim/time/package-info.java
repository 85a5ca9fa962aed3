/** Virtual time: the event loop, and each node's view of it. */
@NullMarked
package io.dunlin.sim.time;

import org.jspecify.annotations.NullMarked;
