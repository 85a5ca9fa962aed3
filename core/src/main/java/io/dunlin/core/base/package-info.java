/** Timers, counters and collections that every layer uses. */
@NullMarked
package io.dunlin.core.base;

import org.jspecify.annotations.NullMarked;
