package io.dunlin.core.lock.table;

import java.util.BitSet;
import java.util.function.LongSupplier;

/** The rule of admission to one lock, for the voters' table and for the token alike. */
public final class Gate {
  private final int permits;
  private final BitSet slots = new BitSet();
  private String group = "";
  private long turnToken;
  private int holders;

  public Gate(int permits) {
    this.permits = permits;
  }

  /** Whether a claim of this group, or of none, could hold beside those who do. */
  public boolean admits(String newcomer) {
    return holders == 0 || (group.equals(newcomer) && (!group.isEmpty() || holders < permits));
  }

  /** The permit for a claim that it admits. One turn of a group draws only one token. */
  public Permit next(String newcomer, LongSupplier tokens) {
    if (newcomer.isEmpty()) {
      return new Permit(slots.nextClearBit(0), tokens.getAsLong());
    }
    return new Permit(0, holders == 0 ? tokens.getAsLong() : turnToken);
  }

  public void enter(String newcomer, Permit permit) {
    holders++;
    group = newcomer;
    turnToken = permit.token();
    if (group.isEmpty()) {
      slots.set(permit.slot());
    }
  }

  public void leave(Permit permit) {
    holders--;
    slots.clear(permit.slot());
  }
}
