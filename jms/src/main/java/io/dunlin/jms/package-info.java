/** The Jakarta Messaging provider's public API. The packages below it may change at any time. */
@NullMarked
package io.dunlin.jms;

import org.jspecify.annotations.NullMarked;
