/** A chat, written against the standard API alone. */
@NullMarked
package io.dunlin.examples.chat;

import org.jspecify.annotations.NullMarked;
