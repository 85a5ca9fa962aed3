/**
 * The protocol's front: one state machine that a driver feeds with datagrams, commands and time.
 */
@NullMarked
package io.dunlin.core;

import org.jspecify.annotations.NullMarked;
