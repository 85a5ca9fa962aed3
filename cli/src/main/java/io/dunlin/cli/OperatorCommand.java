package io.dunlin.cli;

import io.dunlin.node.LockException;
import io.dunlin.node.Locks;

/** A command that joins the mesh, puts one request to the voters, and leaves. */
abstract class OperatorCommand implements Command {
  interface Request {
    /** Returns the exit code. */
    int put(Locks locks) throws InterruptedException;
  }

  /** Checks the arguments, before the mesh is joined. */
  abstract Request read(Arguments arguments, Streams streams);

  @Override
  public final int run(Arguments arguments, Streams streams) {
    Request request = read(arguments, streams);
    try (Membership membership = Membership.brief(arguments, streams)) {
      streams.note("ready");
      return request.put(membership.node().locks());
    } catch (InterruptedException e) {
      streams.note("stopped before the voters answered; a change may still take effect");
      return FAILED;
    } catch (LockException e) {
      throw LockCommand.asUsageIfSo(e);
    }
  }
}
