/**
 * The dunlin command: it translates arguments and standard streams, and holds no protocol logic.
 */
@NullMarked
package io.dunlin.cli;

import org.jspecify.annotations.NullMarked;
