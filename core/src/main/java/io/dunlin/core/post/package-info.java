/**
 * Sessions between two nodes: ordered letters on a pair of streams, with a beginning and an end.
 */
@NullMarked
package io.dunlin.core.post;

import org.jspecify.annotations.NullMarked;
