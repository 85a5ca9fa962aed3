/** Queues, stored subscriptions and transactions: who owns a message, and who may consume it. */
@NullMarked
package io.dunlin.core.queue;

import org.jspecify.annotations.NullMarked;
