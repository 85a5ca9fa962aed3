/** Locks, semaphores and group locks: one interface, and the leases that its protocols share. */
@NullMarked
package io.dunlin.core.lock;

import org.jspecify.annotations.NullMarked;
