/** Dunlin's Java API. Start with {@link io.dunlin.node.Node}; sub-packages are not API. */
@NullMarked
package io.dunlin.node;

import org.jspecify.annotations.NullMarked;
