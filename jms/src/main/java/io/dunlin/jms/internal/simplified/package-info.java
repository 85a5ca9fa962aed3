/** The simplified API, on the classic one. Not for applications. */
@NullMarked
package io.dunlin.jms.internal.simplified;

import org.jspecify.annotations.NullMarked;
