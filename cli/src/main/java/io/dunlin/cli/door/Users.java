package io.dunlin.cli.door;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.node.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Who may come in: a file with {@code name:password} on each line. */
public final class Users {
  private static final long MAX_FILE_BYTES = 16 << 20;

  private final Map<String, byte[]> passwords = new HashMap<>();

  private Users() {}

  public static Users read(Path file) {
    List<String> lines;
    try {
      if (Files.size(file) > MAX_FILE_BYTES) {
        throw new UsageException("--users '" + file + "' is over 16MB; give a list of users");
      }
      lines = Files.readAllLines(file);
    } catch (IOException e) {
      throw new UsageException(
          "cannot read --users '"
              + file
              + "' ("
              + e
              + "); give a UTF-8 file of name:password lines",
          e);
    }
    Users users = new Users();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).replace("\uFEFF", "").strip();
      if (!line.isEmpty() && !line.startsWith("#") && !users.add(line)) {
        throw new UsageException(
            "--users '%s', line %s: write name:password, with each name once"
                .formatted(file, i + 1));
      }
    }
    if (users.passwords.isEmpty()) {
      throw new UsageException("--users '" + file + "' has no users; add a line of name:password");
    }
    return users;
  }

  public boolean admits(String name, String password) {
    byte[] known = passwords.get(name);
    return known != null && MessageDigest.isEqual(password.getBytes(UTF_8), known);
  }

  private boolean add(String line) {
    int colon = line.indexOf(':');
    String password = line.substring(colon + 1).strip();
    return colon > 0
        && !password.isEmpty()
        && passwords.put(line.substring(0, colon).strip(), password.getBytes(UTF_8)) == null;
  }
}
