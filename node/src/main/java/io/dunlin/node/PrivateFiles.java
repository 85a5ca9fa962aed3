package io.dunlin.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;

/** Files and folders that only their owner can use. */
final class PrivateFiles {
  private PrivateFiles() {}

  /** POSIX permissions to create a file with, where the file system has them. */
  static FileAttribute<?>[] mode(Path path, String permissions) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }

  /** Gives a file the owner, group and permissions of the one that it will replace. */
  static void copyAccess(Path from, Path to) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
    if (view != null) {
      PosixFileAttributes access = Files.readAttributes(from, PosixFileAttributes.class);
      view.setOwner(access.owner());
      view.setGroup(access.group());
      view.setPermissions(access.permissions());
    }
  }

  static Path createFolder(Path folder) throws IOException {
    return Files.isDirectory(folder)
        ? folder
        : Files.createDirectories(folder, mode(folder, "rwx------"));
  }

  /** A file name for any mesh or node name, distinct even where letter case is not. */
  static String fileName(String name) {
    StringBuilder safe = new StringBuilder();
    for (byte b : name.getBytes(UTF_8)) {
      if ((b >= 'a' && b <= 'z') || (b >= '0' && b <= '9') || b == '-' || b == '_') {
        safe.append((char) b);
      } else {
        safe.append('%').append(HexFormat.of().toHexDigits(b));
      }
    }
    return safe.toString();
  }

  /** The name that {@link #fileName} made this of. */
  static String nameOf(Path file) {
    return URLDecoder.decode(String.valueOf(file.getFileName()), UTF_8);
  }
}
