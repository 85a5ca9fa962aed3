package io.dunlin.examples.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;

/** What the test tells a child: any line means to finish the work, and the input's end to leave. */
final class Orders {
  private volatile boolean finishing;
  private volatile boolean leaving;

  Orders() {
    Thread reader =
        new Thread(
            () -> {
              new BufferedReader(new InputStreamReader(System.in, UTF_8))
                  .lines()
                  .forEach(unused -> finishing = true);
              leaving = true;
            });
    reader.setDaemon(true);
    reader.start();
  }

  boolean toFinish() {
    return finishing;
  }

  boolean toLeave() {
    return leaving;
  }
}
