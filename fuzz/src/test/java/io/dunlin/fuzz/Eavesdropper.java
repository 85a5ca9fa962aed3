package io.dunlin.fuzz;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Relays between a node and its peer on loopback, with no key. It sends the node what it has
 * overheard, whole or spoiled, from the peer's own address and from many others.
 */
final class Eavesdropper implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int OTHER_ADDRESSES = 100;
  private static final int SEAL_HEADER_BYTES = 22;

  private final SocketAddress node;
  private final List<DatagramSocket> sockets = new ArrayList<>();
  private final List<byte[]> overheard = Collections.synchronizedList(new ArrayList<>());
  private final SplittableRandom random = new SplittableRandom(1);

  Eavesdropper(int nodePort) throws IOException {
    node = new InetSocketAddress(LOOPBACK, nodePort);
    for (int i = 0; i <= OTHER_ADDRESSES; i++) {
      sockets.add(new DatagramSocket(new InetSocketAddress(LOOPBACK, 0)));
    }
    DatagramSocket front = sockets.get(0);
    Thread relay = new Thread(() -> relay(front), "eavesdropper");
    relay.setDaemon(true);
    relay.start();
  }

  String address() {
    return "127.0.0.1:" + sockets.get(0).getLocalPort();
  }

  void sendBadDatagram() throws IOException {
    // The earliest are handshakes, which cost a node the most.
    int known = random.nextBoolean() ? Math.min(20, overheard.size()) : overheard.size();
    byte[] bytes = spoil(overheard.get(random.nextInt(known)).clone());
    DatagramSocket from = sockets.get(random.nextBoolean() ? 0 : random.nextInt(sockets.size()));
    from.send(new DatagramPacket(bytes, bytes.length, node));
  }

  private byte[] spoil(byte[] bytes) {
    switch (random.nextInt(8)) {
      case 0 -> random.nextBytes(bytes);
      case 1 -> bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
      case 2 -> bytes[random.nextInt(SEAL_HEADER_BYTES)] ^= (byte) (1 + random.nextInt(255));
      case 3 -> {
        return Arrays.copyOf(bytes, random.nextInt(bytes.length));
      }
      case 4 -> {
        return Arrays.copyOf(bytes, random.nextInt(1_000) == 0 ? 65_000 : bytes.length + 300);
      }
      default -> {}
    }
    return bytes;
  }

  private void relay(DatagramSocket front) {
    byte[] buffer = new byte[1 << 16];
    SocketAddress peer = null;
    try {
      while (true) {
        DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
        front.receive(packet);
        boolean fromNode = packet.getSocketAddress().equals(node);
        peer = fromNode ? peer : packet.getSocketAddress();
        packet.setSocketAddress(fromNode ? peer : node);
        front.send(packet);
        overheard.add(Arrays.copyOf(buffer, packet.getLength()));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  @Override
  public void close() {
    sockets.forEach(DatagramSocket::close);
  }
}
