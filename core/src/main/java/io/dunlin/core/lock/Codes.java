package io.dunlin.core.lock;

import io.dunlin.core.wire.WireReader;

/** An enumeration on the wire or on disk: a varint that counts its constants from 0. */
public final class Codes {
  private Codes() {}

  @SuppressWarnings("EnumOrdinal") // Each such enum says that its order is part of the format.
  public static int of(Enum<?> constant) {
    return constant.ordinal();
  }

  public static <E extends Enum<E>> E read(WireReader in, E[] constants) {
    return constants[in.varint(constants.length - 1)];
  }
}
