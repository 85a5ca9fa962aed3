package io.dunlin.bench.testbed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A private network of hosts, each in a namespace of its own. Bridges and delay lines live in one
 * further namespace, the fabric, so the machine's own network is never touched and cannot be
 * reached. Everything is removed on {@link #close}, or when this JVM ends in any way.
 *
 * <p>Build and change a testbed from one thread.
 */
public final class Testbed implements AutoCloseable {
  private final String prefix = "dunlin-" + UUID.randomUUID().toString().substring(0, 8) + "-";
  private final Janitor janitor = new Janitor();
  private final List<Host> hosts = new ArrayList<>();
  private final Fabric fabric;
  private int mediumCount;

  public Testbed() {
    fabric = new Fabric(newNamespace("fabric"));
  }

  /** Adds a host that has only a loopback interface, and that forwards no IP packet. */
  public Host host(String name) {
    Host host = newNamespace(name);
    host.sysctl("net.ipv4.ip_forward=0", "net.ipv6.conf.all.forwarding=0");
    hosts.add(host);
    return host;
  }

  /** Joins two hosts by a cable, which gives each a new interface. */
  public Medium link(Wiring wiring, Host one, Host other) {
    return lan(wiring, List.of(one, other));
  }

  /** Joins hosts by a switch, on which each hears all the others. */
  public Medium lan(Wiring wiring, List<Host> members) {
    return new Medium(mediumCount++, wiring, members, fabric);
  }

  /** Gives each host one interface, on which it hears nobody until {@link Medium#connect}. */
  public Medium radio(Wiring wiring, List<Host> members) {
    Medium medium = lan(wiring, members);
    medium.cutAll();
    return medium;
  }

  /** Makes a scratch folder that is removed with the testbed. */
  public Path folder() {
    return folderIn(Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** Like {@link #folder}, but in shared memory. */
  public Path memoryFolder() {
    return folderIn(Path.of("/dev/shm"));
  }

  /** The last lines written by every process started on a host, to show after a failure. */
  public String logs() {
    StringBuilder text = new StringBuilder();
    hosts.forEach(host -> host.processes().forEach(process -> text.append(process.log())));
    return text.toString();
  }

  @Override
  public void close() {
    janitor.sweep();
  }

  private Host newNamespace(String name) {
    String namespace = prefix + name;
    janitor.watchNamespace(namespace);
    try {
      Commands.run(List.of("ip", "netns", "add", namespace), "");
    } catch (TestbedException e) {
      throw new TestbedException("the testbed needs root and iproute2: " + e.getMessage(), e);
    }
    Host host = new Host(name, namespace);
    host.ip("link set lo up");
    return host;
  }

  private Path folderIn(Path parent) {
    try {
      Path folder = Files.createTempDirectory(parent, prefix);
      janitor.watchFolder(folder);
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
