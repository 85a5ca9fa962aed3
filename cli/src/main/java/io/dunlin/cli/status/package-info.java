/** A survey of the mesh, as text and as JSON. */
@NullMarked
package io.dunlin.cli.status;

import org.jspecify.annotations.NullMarked;
