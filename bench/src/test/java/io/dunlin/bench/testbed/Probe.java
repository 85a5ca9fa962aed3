package io.dunlin.bench.testbed;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Plain UDP between hosts, to measure the testbed with no protocol in the way. */
public final class Probe {
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final int PORT = 7000;

  private Probe() {}

  /** Starts a process that prints each datagram's time under way, in microseconds. */
  public static Program listen(Host host, Medium medium, String... groups) {
    Program program =
        host.start(command("listen", medium.interfaceName(), String.join(",", groups)));
    program.err().await("listening", LIMIT);
    return program;
  }

  /** Sends datagrams at up to 5,000 a second, and returns when all are out. */
  public static void send(Host host, Medium medium, String address, int count, int bytes) {
    host.run(
        command("send", medium.interfaceName(), address, "" + count, "" + bytes)
            .toArray(String[]::new));
  }

  private static List<String> command(String... arguments) {
    return Program.java(List.of("-XX:TieredStopAtLevel=1"), Probe.class, List.of(arguments));
  }

  public static void main(String[] args) throws IOException {
    NetworkInterface device = NetworkInterface.getByName(args[1]);
    if (args[0].equals("listen")) {
      receive(device, args[2]);
    } else {
      int count = Integer.parseInt(args[3]);
      transmit(device, InetAddress.getByName(args[2]), count, Integer.parseInt(args[4]));
    }
  }

  private static void receive(NetworkInterface device, String groups) throws IOException {
    try (MulticastSocket socket = new MulticastSocket(PORT)) {
      socket.setReceiveBufferSize(4 << 20);
      socket.setSoTimeout((int) LIMIT.toMillis());
      for (String group : groups.split(",", -1)) {
        if (!group.isEmpty()) {
          socket.joinGroup(new InetSocketAddress(group, PORT), device);
        }
      }
      System.err.println("listening");
      byte[] data = new byte[65_536];
      while (true) {
        socket.receive(new DatagramPacket(data, data.length));
        System.out.println((System.nanoTime() - ByteBuffer.wrap(data).getLong()) / 1000);
      }
    }
  }

  private static void transmit(NetworkInterface device, InetAddress to, int count, int bytes)
      throws IOException {
    try (MulticastSocket socket = new MulticastSocket()) {
      socket.setNetworkInterface(device);
      byte[] data = new byte[bytes];
      for (int i = 0; i < count; i++) {
        ByteBuffer.wrap(data).putLong(System.nanoTime());
        socket.send(new DatagramPacket(data, bytes, to, PORT));
        LockSupport.parkNanos(200_000);
      }
    }
  }
}
