/** The table of holders and waiters that the voters replicate, and the words said to it. */
@NullMarked
package io.dunlin.core.lock.table;

import org.jspecify.annotations.NullMarked;
