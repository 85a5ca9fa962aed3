package io.dunlin.node;

import java.nio.file.Path;

/** Reads a key file as a starting node does. */
public final class KeyBytes {
  private KeyBytes() {}

  public static byte[] read(Path file) {
    return MeshKey.read(file);
  }
}
