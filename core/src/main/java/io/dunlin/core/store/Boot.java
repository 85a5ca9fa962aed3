package io.dunlin.core.store;

/**
 * The machine's current run, by which a stored age outlives a process but not a reboot.
 *
 * @param id differs after each reboot
 * @param uptimeNanos how long the machine had been up when the engine's clock read zero
 */
public record Boot(long id, long uptimeNanos) {}
