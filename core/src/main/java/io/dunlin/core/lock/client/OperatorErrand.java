package io.dunlin.core.lock.client;

import io.dunlin.core.base.Context;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.Locks.Reply;
import io.dunlin.core.lock.table.Op;
import io.dunlin.core.lock.table.Standing;
import io.dunlin.core.lock.table.Standing.Status;
import io.dunlin.core.wire.WireReader;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** One request of an operator's, which ends with its reply. */
final class OperatorErrand<T> extends Errand {
  private final LongFunction<Op> op;
  private final Function<WireReader, T> result;
  private final Reply<T> reply;
  private final Context context;

  OperatorErrand(
      Context context,
      Session session,
      LongFunction<Op> op,
      Function<WireReader, T> result,
      Reply<T> reply) {
    super(session);
    this.context = context;
    this.op = op;
    this.result = result;
    this.reply = reply;
  }

  @Override
  Op op() {
    return op.apply(number);
  }

  @Override
  void onStanding(Standing standing, boolean isAnswer, long now) {
    if (standing.status() == Status.DONE) {
      T value = result.apply(standing.detail());
      end(at -> reply.onDone(value, at));
    } else if (standing.status() == Status.REFUSED) {
      onRefusal(LockProblem.read(standing.detail()), now);
    }
  }

  @Override
  void onSilence(LockProblem problem, long now) {
    onRefusal(problem, now);
  }

  @Override
  void onRefusal(LockProblem problem, long now) {
    end(at -> reply.onFailed(problem, at));
  }

  private void end(LongConsumer replying) {
    session.finish(this);
    context.timer(replying).setSoon();
  }
}
