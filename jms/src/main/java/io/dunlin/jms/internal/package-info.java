/** What the parts of the provider share. Not for applications. */
@NullMarked
package io.dunlin.jms.internal;

import org.jspecify.annotations.NullMarked;
