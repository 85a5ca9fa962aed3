package io.dunlin.core.architecture.upward.link;

import io.dunlin.core.architecture.upward.wire.Lower;

/** Depends downward, which is allowed. */
public record Upper(Lower lower) {}
