/** A shared radio channel, after the distributed coordination function of IEEE 802.11. */
@NullMarked
package io.dunlin.sim.radio;

import org.jspecify.annotations.NullMarked;
