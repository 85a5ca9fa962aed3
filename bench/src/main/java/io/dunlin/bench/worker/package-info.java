/** The process that runs on each host of a benchmark, the same for every system. */
@NullMarked
package io.dunlin.bench.worker;

import org.jspecify.annotations.NullMarked;
