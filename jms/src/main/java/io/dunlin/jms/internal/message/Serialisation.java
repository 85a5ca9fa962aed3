package io.dunlin.jms.internal.message;

import io.dunlin.jms.internal.Failures;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Java serialisation, guarded when the bytes came from the mesh. */
final class Serialisation {
  static final int MAX_DEPTH = 64;

  /** Hash tables ask for more slots than their entries take bytes, but not by more than this. */
  private static final int SLOTS_PER_BYTE = 8;

  private Serialisation() {}

  static byte[] write(Serializable object) throws MessageFormatException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    } catch (IOException e) {
      throw Failures.caused(new MessageFormatException("cannot serialise the object: " + e), e);
    }
    return bytes.toByteArray();
  }

  static @Nullable Serializable read(byte[] bytes, @Nullable AllowList allowList)
      throws MessageFormatException {
    Guard guard = allowList == null ? null : new Guard(allowList, bytes.length);
    try (ObjectInputStream in = new ContextInput(bytes)) {
      if (guard != null) {
        // Setting a filter would otherwise replace the one that the JVM was given.
        in.setObjectInputFilter(ObjectInputFilter.merge(guard, in.getObjectInputFilter()));
      }
      return (Serializable) in.readObject();
    } catch (IOException | ClassNotFoundException | RuntimeException e) {
      String cause = guard == null || guard.refusal == null ? e.toString() : guard.refusal;
      throw Failures.caused(new MessageFormatException("cannot read the object: " + cause), e);
    }
  }

  private static final class Guard implements ObjectInputFilter {
    private final AllowList allowList;
    private long slotsLeft;
    private @Nullable String refusal;

    Guard(AllowList allowList, int bytes) {
      this.allowList = allowList;
      slotsLeft = (long) SLOTS_PER_BYTE * bytes;
    }

    @Override
    public Status checkInput(FilterInfo info) {
      Class<?> type = info.serialClass();
      slotsLeft -= Math.max(0, info.arrayLength());
      if (info.depth() > MAX_DEPTH) {
        refusal = "it is nested more than " + MAX_DEPTH + " deep; send a flatter one";
      } else if (slotsLeft < 0) {
        refusal = "its arrays claim far more room than the message has bytes";
      } else if (type != null && !allowList.allows(type)) {
        refusal =
            type.getTypeName()
                + " is not on the allow-list; if you trust it, add allow-packages="
                + (type.getPackageName().isEmpty() ? type.getTypeName() : type.getPackageName())
                + " to the factory's URL";
      }
      return refusal == null ? Status.ALLOWED : Status.REJECTED;
    }
  }

  /** Finds the application's classes where a container keeps them apart from its libraries. */
  private static final class ContextInput extends ObjectInputStream {
    ContextInput(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(
            description.getName(), false, Thread.currentThread().getContextClassLoader());
      } catch (ClassNotFoundException e) {
        return super.resolveClass(description);
      }
    }
  }
}
