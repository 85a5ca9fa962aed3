/** The durable store: a checksummed log of records, on a disk that a driver supplies. */
@NullMarked
package io.dunlin.core.store;

import org.jspecify.annotations.NullMarked;
