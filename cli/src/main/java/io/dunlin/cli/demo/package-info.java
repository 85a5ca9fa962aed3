/** The demo: real nodes, lossy links between them, and a check of what arrives. */
@NullMarked
package io.dunlin.cli.demo;

import org.jspecify.annotations.NullMarked;
