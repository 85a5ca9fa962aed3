/** What the benchmark measures. */
@NullMarked
package io.dunlin.bench.cases;

import org.jspecify.annotations.NullMarked;
