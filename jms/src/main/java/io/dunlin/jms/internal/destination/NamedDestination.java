package io.dunlin.jms.internal.destination;

import jakarta.jms.Destination;
import jakarta.jms.Queue;
import java.io.Serializable;
import javax.naming.Reference;
import javax.naming.Referenceable;
import javax.naming.StringRefAddr;
import org.jspecify.annotations.Nullable;

/** A destination is its name and its domain; it needs no declaration and belongs to no node. */
public abstract class NamedDestination implements Destination, Serializable, Referenceable {
  private static final long serialVersionUID = 1;

  final String name;

  NamedDestination(String name) {
    this.name = name;
  }

  @Override
  public final Reference getReference() {
    return new Reference(
        getClass().getName(),
        new StringRefAddr(this instanceof Queue ? "queue" : "topic", name),
        "io.dunlin.jms.DunlinInitialContextFactory",
        null);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof NamedDestination that
        && name.equals(that.name)
        && (this instanceof Queue) == (that instanceof Queue);
  }

  @Override
  public final int hashCode() {
    return name.hashCode();
  }

  @Override
  public final String toString() {
    return name;
  }
}
