/** Point-to-point links and LAN segments. */
@NullMarked
package io.dunlin.sim.wired;

import org.jspecify.annotations.NullMarked;
