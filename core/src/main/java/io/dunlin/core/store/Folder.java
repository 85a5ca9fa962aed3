package io.dunlin.core.store;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of a store's files, and what they said when it was opened. */
final class Folder {
  private static final String VERSION = "1";
  private static final int POSITION_BITS = 62;
  private static final int ID_BITS = 48;
  private static final HexFormat HEX = HexFormat.of();

  private final NavigableMap<Long, Long> segmentLengths = new TreeMap<>();
  private final List<String> leftovers = new ArrayList<>();
  private @Nullable Bookmark bookmark;
  private long salt;
  private boolean salted;

  /** Compiled only by a node that has stored something. */
  private static final class Names {
    static final Pattern ANY_VERSION = Pattern.compile("(?:log|state)-.*\\.v(\\d+)");
    static final Pattern CURRENT =
        Pattern.compile("(?:log(-[0-9a-f]{16}){2}|state(-[0-9a-f]{16}){4})\\.v".concat(VERSION));

    private Names() {}
  }

  /**
   * Reads the names, and changes nothing.
   *
   * @param freshSalt for a store that has no files yet
   */
  Folder(Disk disk, long freshSalt) {
    salt = freshSalt;
    for (var file : disk.list().entrySet()) {
      if (file.getKey().startsWith("log-") || file.getKey().startsWith("state-")) {
        admit(disk, file.getKey(), file.getValue());
      }
    }
  }

  private void admit(Disk disk, String name, long length) {
    Matcher versioned = Names.ANY_VERSION.matcher(name);
    if (versioned.matches() && !versioned.group(1).equals(VERSION)) {
      throw new StoreException(
          "the store %s has a log of version %s, and this version reads %s; upgrade Dunlin, or give another data-dir"
              .formatted(disk.location(), versioned.group(1), VERSION));
    }
    if (!Names.CURRENT.matcher(name).matches()) {
      return;
    }
    if (salted && field(name, 0) != salt) {
      throw new StoreException(
          "the store %s holds files of two stores, such as %s; move those of one away"
              .formatted(disk.location(), name));
    }
    boolean state = name.startsWith("state-");
    if ((field(name, 1) | (state ? field(name, 2) : 0)) >>> POSITION_BITS != 0
        || (state && field(name, 3) >>> ID_BITS != 0)) {
      throw new StoreException(
          "the store %s holds a file with an impossible name, %s; move it away"
              .formatted(disk.location(), name));
    }
    salt = field(name, 0);
    salted = true;
    if (state) {
      // Names sort by age, and a copy of a store over an older one leaves two.
      if (bookmark != null) {
        leftovers.add(name(bookmark));
      }
      bookmark = new Bookmark(field(name, 1), field(name, 2), field(name, 3));
    } else if (length == 0) {
      leftovers.add(name);
    } else {
      segmentLengths.put(field(name, 1), length);
    }
  }

  private static long field(String name, int index) {
    int from = name.indexOf('-') + 1 + 17 * index;
    return HexFormat.fromHexDigitsToLong(name, from, from + 16);
  }

  boolean wasEmpty() {
    return !salted;
  }

  long salt() {
    return salt;
  }

  /** By position of the first byte. */
  NavigableMap<Long, Long> segmentLengths() {
    return segmentLengths;
  }

  @Nullable Bookmark bookmark() {
    return bookmark;
  }

  /** Files that say nothing. */
  List<String> leftovers() {
    return leftovers;
  }

  String segmentName(long start) {
    return name("log", start);
  }

  String name(Bookmark mark) {
    return name("state", mark.tail(), mark.synced(), mark.nextId());
  }

  private String name(String prefix, long... fields) {
    StringBuilder name = new StringBuilder(prefix).append('-').append(HEX.toHexDigits(salt));
    for (long field : fields) {
      name.append('-').append(HEX.toHexDigits(field));
    }
    return name.append(".v").append(VERSION).toString();
  }
}
