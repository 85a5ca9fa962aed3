/** Neighbours: discovery, sealing, quality, parity, pacing, congestion and priorities. */
@NullMarked
package io.dunlin.core.link;

import org.jspecify.annotations.NullMarked;
