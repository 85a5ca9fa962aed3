/** A node's side of the coordinator protocol: it asks the voters until they answer. */
@NullMarked
package io.dunlin.core.lock.client;

import org.jspecify.annotations.NullMarked;
