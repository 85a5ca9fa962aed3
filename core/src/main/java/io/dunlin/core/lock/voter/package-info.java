/** A voter: how it gets its seat, and what it does while it leads. */
@NullMarked
package io.dunlin.core.lock.voter;

import org.jspecify.annotations.NullMarked;
