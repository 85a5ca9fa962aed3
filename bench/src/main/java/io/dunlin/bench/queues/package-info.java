/** The benchmark of queues and stored subscriptions: {@code bench/run queues}. */
@NullMarked
package io.dunlin.bench.queues;

import org.jspecify.annotations.NullMarked;
