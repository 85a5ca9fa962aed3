/** The message types, and how they become envelopes. Not for applications. */
@NullMarked
package io.dunlin.jms.internal.message;

import org.jspecify.annotations.NullMarked;
