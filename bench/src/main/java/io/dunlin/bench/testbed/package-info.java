/** Hosts in Linux network namespaces, joined by links with chosen faults. Needs root. */
@NullMarked
package io.dunlin.bench.testbed;

import org.jspecify.annotations.NullMarked;
