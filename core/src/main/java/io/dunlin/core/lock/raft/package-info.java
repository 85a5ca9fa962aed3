/** MicroRaft, driven by the core's own timers, journal and random source. */
@NullMarked
package io.dunlin.core.lock.raft;

import org.jspecify.annotations.NullMarked;
