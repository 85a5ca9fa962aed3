package io.dunlin.jms.internal.client;

import jakarta.jms.Connection;

/** Lets tests stop a connection's node as a crash would. The next connection starts it again. */
public final class Crashes {
  private Crashes() {}

  public static void crash(Connection connection) {
    DunlinConnection doomed = (DunlinConnection) connection;
    doomed.node.abort();
    doomed.awaitFaultReport();
  }
}
