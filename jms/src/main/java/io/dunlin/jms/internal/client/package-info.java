/** The classic and domain-specific APIs, on a node. Not for applications. */
@NullMarked
package io.dunlin.jms.internal.client;

import org.jspecify.annotations.NullMarked;
