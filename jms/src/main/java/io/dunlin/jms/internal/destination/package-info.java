/** Topics and queues, which are only names. Not for applications. */
@NullMarked
package io.dunlin.jms.internal.destination;

import org.jspecify.annotations.NullMarked;
