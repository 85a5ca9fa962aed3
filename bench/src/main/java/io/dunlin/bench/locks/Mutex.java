package io.dunlin.bench.locks;

/** One member's handle on the lock that all contend for. It is used from one thread. */
interface Mutex {
  /** Returns the fencing token, or 0 if the system has none. */
  long acquire() throws Exception;

  void release() throws Exception;
}
