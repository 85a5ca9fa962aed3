package io.dunlin.node;

import io.dunlin.core.lock.LockProblem;

/** A lock was refused or lost, or an operator's request failed. */
public final class LockException extends DunlinException {
  private static final long serialVersionUID = 1;

  private final LockProblem.Kind kind;

  LockException(LockProblem problem) {
    super(problem.message());
    kind = problem.kind();
  }

  LockException(LockProblem.Kind kind, String message) {
    this(new LockProblem(kind, message));
  }

  public LockProblem.Kind kind() {
    return kind;
  }
}
