package io.dunlin.bench.locks;

import java.nio.file.Path;
import java.util.List;

/**
 * One host's place in a cluster. Each runs a server or voter, and a client, in one JVM.
 *
 * @param folder scratch space on disk, which all members share
 */
record Member(int index, String interfaceName, Path folder, List<String> addresses) {
  static final List<String> NAMES = List.of("a", "b", "c");
  static final String KEY_FILE = "mesh.key";

  String name() {
    return NAMES.get(index);
  }

  String address() {
    return addresses.get(index);
  }
}
