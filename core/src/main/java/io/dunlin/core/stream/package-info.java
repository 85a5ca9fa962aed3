/** A publisher's ordered log, and how subscribers and relays read it. */
@NullMarked
package io.dunlin.core.stream;

import org.jspecify.annotations.NullMarked;
