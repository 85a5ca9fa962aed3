/** The benchmark command: runs cases on the testbed and reports them. */
@NullMarked
package io.dunlin.bench;

import org.jspecify.annotations.NullMarked;
