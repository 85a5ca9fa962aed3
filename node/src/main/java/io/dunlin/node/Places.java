package io.dunlin.node;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;

/** Tells a store from its copies, by what a copy cannot take along. */
final class Places {
  /** A copied disk image keeps every file's times, but not the machine that it runs on. */
  private static final List<String> MACHINE_IDS =
      List.of("/etc/machine-id", "/sys/firmware/devicetree/base/serial-number");

  private Places() {}

  /** The file must be one that the store writes once. No copying tool can keep its change time. */
  static long of(Path file) throws IOException {
    CRC32 machine = new CRC32();
    for (String id : MACHINE_IDS) {
      if (Files.isReadable(Path.of(id))) {
        try (InputStream in = new FileInputStream(id)) {
          machine.update(in.readNBytes(256));
        }
      }
    }
    boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
    Object written = Files.getAttribute(file, unix ? "unix:ctime" : "creationTime");
    return machine.getValue() << 32 ^ written.hashCode();
  }
}
