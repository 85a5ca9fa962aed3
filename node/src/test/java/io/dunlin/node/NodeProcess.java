package io.dunlin.node;

import java.io.IOException;
import java.time.Duration;

/** A node in a process of its own: {@code hold NAME}, or {@code publish TOPIC TEXT}. */
final class NodeProcess {
  private NodeProcess() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Options.Builder options = Options.builder().mesh(TestMesh.MESH);
    if (arguments[0].equals("publish")) {
      // Never closed: the JVM's exit must flush it.
      Node.start(options.build()).publisher(arguments[1]).publish(arguments[2]);
      return;
    }
    if (arguments[0].equals("lock")) {
      // Never closed: as far as the node can tell, a thread is still at work under it.
      Node.start(options.build())
          .locks()
          .mutex(arguments[1])
          .withLease(Duration.ofHours(1))
          .acquire();
      return;
    }
    try (Node node = Node.start(options.name(arguments[1]).build())) {
      System.out.println("holding " + node.name());
      System.in.read();
    } catch (DunlinException e) {
      System.out.println(e.getMessage());
    }
  }
}
