package io.dunlin.core.message;

import org.jspecify.annotations.Nullable;

/** A parsed part of a selector. Null stands for both NULL and unknown. */
@FunctionalInterface
interface Expression {
  @Nullable Object evaluate(Fields fields);
}
