package io.dunlin.sim.net;

/** A UDP payload on its way. All its receivers share the array, so copy it before changing it. */
@SuppressWarnings("ArrayRecordComponent") // Shared to spare copies; never compared.
public record Datagram(Address from, Address to, byte[] bytes) {
  public Datagram {
    if (bytes.length > to.maxDatagramBytes()) {
      throw new IllegalArgumentException(
          from
              + " sent "
              + bytes.length
              + " bytes to "
              + to
              + ", which takes at most "
              + to.maxDatagramBytes());
    }
  }

  public boolean isBroadcast() {
    return to.isGroup();
  }
}
