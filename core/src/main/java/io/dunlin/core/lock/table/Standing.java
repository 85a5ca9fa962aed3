package io.dunlin.core.lock.table;

import io.dunlin.core.lock.Codes;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;

/**
 * Where one claim or request stands.
 *
 * @param stamp the latest of its stamps that the table has taken, from which a lease counts
 * @param detail what the status calls for, still encoded
 */
public record Standing(long number, long stamp, Status status, WireReader detail) {
  /** The order gives each its code on the wire. */
  public enum Status {
    WAITING,
    AWAY,
    /** With its permits, and a turn if it shares in a token. */
    GRANTED,
    /** Granted for good, with its permits. */
    PINNED,
    GONE,
    /** With a problem. */
    REFUSED,
    /** With the result of an operator's request. */
    DONE,
    /** It waits near the front, and should renew now to show that it is still there. */
    CALLED
  }

  public static Standing of(long number, long stamp, Status status, WireWriter detail) {
    return new Standing(number, stamp, status, new WireReader(detail.array(), 0, detail.size()));
  }

  public static Standing answering(Command command, Status status, WireWriter detail) {
    return of(command.op().number(), command.stamp(), status, detail);
  }

  public static Standing refusing(Command command, LockProblem problem) {
    WireWriter detail = new WireWriter();
    problem.write(detail);
    return answering(command, Status.REFUSED, detail);
  }

  public static Standing read(WireReader in) {
    return new Standing(
        in.offset(), in.offset(), Codes.read(in, Status.values()), in.slice(in.count()));
  }

  public void write(WireWriter out) {
    out.varint(number).varint(stamp).varint(Codes.of(status)).varint(detail.remaining());
    out.raw(detail.array(), detail.position(), detail.remaining());
  }
}
