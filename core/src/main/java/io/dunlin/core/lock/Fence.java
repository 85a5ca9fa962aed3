package io.dunlin.core.lock;

/**
 * What a resource checks: it refuses a token below the highest that it has seen for that slot.
 *
 * @param slot which permit, from 0; always 0 for a mutex or a group
 * @param token rises with each grant of the slot, except that one turn of a group shares one token;
 *     0 if the protocol has none
 */
public record Fence(String lock, int slot, long token) {}
