/** What a message holds, through every door, and the selectors that choose among messages. */
@NullMarked
package io.dunlin.core.message;

import org.jspecify.annotations.NullMarked;
