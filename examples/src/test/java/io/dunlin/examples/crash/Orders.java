package io.dunlin.examples.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;

/** What the test tells a child: any line means to finish the work, and the input's end to leave. */
final class Orders {
  private volatile boolean finishing;
  private final Thread reader;

  Orders() {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    reader = new Thread(() -> input.lines().forEach(unused -> finishing = true));
    reader.setDaemon(true);
    reader.start();
  }

  boolean toFinish() {
    return finishing;
  }

  boolean toLeave() {
    return !reader.isAlive();
  }

  void awaitLeave() throws InterruptedException {
    reader.join();
  }
}
