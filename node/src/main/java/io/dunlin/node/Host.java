package io.dunlin.node;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;

/** What this machine calls itself. InetAddress.getLocalHost would wait for a name server. */
final class Host {
  private static final int MAX_NAME_CHARS = 48;

  private Host() {}

  /** The first label of the host's name, in lower case. */
  static String name() {
    String full = fullName().toLowerCase(Locale.ROOT);
    int end = 0;
    while (end < Math.min(full.length(), MAX_NAME_CHARS) && isNameChar(full.charAt(end))) {
      end++;
    }
    return end == 0 ? "node" : full.substring(0, end);
  }

  private static boolean isNameChar(char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
  }

  private static String fullName() {
    try (BufferedReader in = Files.newBufferedReader(Path.of("/proc/sys/kernel/hostname"))) {
      return Objects.requireNonNullElse(in.readLine(), "");
    } catch (IOException notLinux) {
      return System.getenv()
          .getOrDefault("COMPUTERNAME", System.getenv().getOrDefault("HOSTNAME", ""));
    }
  }

  /** Names this process's 127.0.0.1: each network namespace has its own, with its own ports. */
  static String loopbackName() {
    try {
      String link = Files.readSymbolicLink(Path.of("/proc/self/ns/net")).toString();
      return link.substring(link.indexOf('[') + 1, link.length() - 1);
    } catch (IOException notLinux) {
      return "0";
    }
  }
}
