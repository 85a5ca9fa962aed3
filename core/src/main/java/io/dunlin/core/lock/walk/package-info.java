/** The walk protocol: a request travels from neighbour to neighbour, and gathers permissions. */
@NullMarked
package io.dunlin.core.lock.walk;

import org.jspecify.annotations.NullMarked;
