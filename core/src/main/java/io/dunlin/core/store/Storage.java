package io.dunlin.core.store;

import java.util.function.Consumer;

/**
 * What a driver gives an engine to keep things with.
 *
 * @param place differs, as far as the driver can tell, between a store and each copy of it
 * @param warnings takes one line for the operator, such as a report of damage
 */
public record Storage(Disk disk, Boot boot, long place, Consumer<String> warnings) {}
