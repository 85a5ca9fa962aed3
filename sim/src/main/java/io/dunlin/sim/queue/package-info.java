/** Simulated users of queues and stored subscriptions, their history, and its checker. */
@NullMarked
package io.dunlin.sim.queue;

import org.jspecify.annotations.NullMarked;
