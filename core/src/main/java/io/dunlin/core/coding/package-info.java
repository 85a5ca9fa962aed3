/** The one erasure code: systematic, over GF(256), with indexed repair rows. */
@NullMarked
package io.dunlin.core.coding;

import org.jspecify.annotations.NullMarked;
