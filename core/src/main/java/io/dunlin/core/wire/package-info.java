/** The bytes of the protocol, as docs/wire-format.md describes them. */
@NullMarked
package io.dunlin.core.wire;

import org.jspecify.annotations.NullMarked;
