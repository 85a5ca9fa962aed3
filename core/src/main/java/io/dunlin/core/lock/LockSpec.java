package io.dunlin.core.lock;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;

/**
 * One lock, and how it is to be shared. Readers are a group, and a writer takes the same name as a
 * mutex.
 *
 * @param permits how many may hold it at once; all who hold or wait must agree
 * @param group if not empty, any number of this group may hold it together
 */
public record LockSpec(String name, int permits, String group) {
  public static final int MAX_NAME_BYTES = 255;
  public static final int MAX_PERMITS = 65_535;

  /** Refuses a bad value with {@link IllegalArgumentException}, in words fit for a user. */
  public LockSpec {
    if (name.isBlank()) {
      throw new IllegalArgumentException("a lock needs a name");
    }
    checkText("a lock's name", name);
    checkText("a group's name", group);
    if (permits < 1 || permits > MAX_PERMITS) {
      throw new IllegalArgumentException(
          "permits must be from 1 to " + MAX_PERMITS + ", not " + permits);
    }
    if (permits > 1 && !group.isEmpty()) {
      throw new IllegalArgumentException(
          "a group lock admits any number of one group; give either permits or a group");
    }
  }

  public static LockSpec mutex(String name) {
    return new LockSpec(name, 1, "");
  }

  public static LockSpec semaphore(String name, int permits) {
    return new LockSpec(name, permits, "");
  }

  public static LockSpec group(String name, String group) {
    return new LockSpec(name, 1, group);
  }

  public static LockSpec read(WireReader in) {
    try {
      return new LockSpec(in.string(), in.varint(MAX_PERMITS), in.string());
    } catch (IllegalArgumentException e) {
      throw new MalformedException("not a lock");
    }
  }

  public void write(WireWriter out) {
    out.string(name).varint(permits).string(group);
  }

  static void checkText(String what, String text) {
    if (text.getBytes(UTF_8).length > MAX_NAME_BYTES) {
      throw new IllegalArgumentException(what + " may have at most " + MAX_NAME_BYTES + " bytes");
    }
    for (int i = 0; i < text.length(); i++) {
      if (Character.isISOControl(text.charAt(i))) {
        throw new IllegalArgumentException(what + " may not hold control characters");
      }
    }
  }
}
