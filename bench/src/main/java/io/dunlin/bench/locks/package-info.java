/** Measures locks beside Curator's and Hazelcast's, on three hosts. */
@NullMarked
package io.dunlin.bench.locks;

import org.jspecify.annotations.NullMarked;
