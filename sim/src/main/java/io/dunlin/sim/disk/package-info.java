/** Disks that take time, fill up, fail, and lose what was not synced. */
@NullMarked
package io.dunlin.sim.disk;

import org.jspecify.annotations.NullMarked;
