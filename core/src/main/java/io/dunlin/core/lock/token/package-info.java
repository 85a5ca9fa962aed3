/** The token protocol: a lock passes directly between nodes, under a lease from the voters. */
@NullMarked
package io.dunlin.core.lock.token;

import org.jspecify.annotations.NullMarked;
