package io.dunlin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.util.Map;

/**
 * Passes a line from pub to sub, and a message from send to receive, on this machine, so that the
 * launcher can list the classes that they load. Its one argument is a scratch folder, which keeps
 * it apart from the user's nodes.
 */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] arguments) throws InterruptedException {
    Streams streams =
        new Streams(
            new ByteArrayInputStream("é\n".getBytes(UTF_8)),
            OutputStream.nullOutputStream(),
            System.err,
            Map.of("XDG_STATE_HOME", arguments[0]));
    Thread sub = new Thread(() -> Dunlin.run(streams, "sub", "t", "--count=1", "--timeout=5s"));
    sub.start();
    Dunlin.run(streams, "pub", "t", "--wait-for=1", "--timeout=5s");
    sub.join();
    Dunlin.run(streams, "send", "q", "--file=-", "--timeout=5s");
    Dunlin.run(streams, "receive", "q", "--count=1", "--timeout=5s");
    Dunlin.run(streams, "lock", "l", "--timeout=5s", "--", "true");
    Main.main(new String[] {"--version"});
  }
}
