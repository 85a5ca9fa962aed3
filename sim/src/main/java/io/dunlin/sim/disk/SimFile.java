package io.dunlin.sim.disk;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** A file as the medium holds it, under the cache that readers see. */
final class SimFile {
  private static final int SECTOR_BYTES = 512;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Write(long offset, byte[] bytes) {}

  private final Pages medium = new Pages(null);
  private final Pages cache = new Pages(medium);
  private final List<Write> unsynced = new ArrayList<>();
  private long length;
  private long syncedLength;

  /** After a failed sync, as on Linux, the cache shows bytes that no later sync will write. */
  private boolean cacheLies;

  SimFile(long length) {
    this.length = length;
  }

  long length() {
    return length;
  }

  void read(long offset, byte[] into, int at, int count) {
    checkRange(offset, count);
    cache.read(offset, into, at, count);
  }

  void write(long offset, byte[] bytes, int at, int count) {
    checkRange(offset, count);
    cache.write(offset, bytes, at, count);
    unsynced.add(new Write(offset, Arrays.copyOfRange(bytes, at, at + count)));
  }

  void sync() {
    unsynced.forEach(write -> medium.write(write.offset(), write.bytes(), 0, write.bytes().length));
    unsynced.clear();
    syncedLength = length;
    if (!cacheLies) {
      cache.clear();
    }
  }

  void erase() {
    unsynced.clear();
    medium.clear();
    cache.clear();
  }

  void failSync(SplittableRandom random) {
    cacheLies |= !unsynced.isEmpty();
    scatter(random);
  }

  void cutPower(SplittableRandom random) {
    scatter(random);
    cache.clear();
    cacheLies = false;
    length = syncedLength = random.nextLong(syncedLength, length + 1);
  }

  /** Changes bytes on the medium and in the cache alike. */
  void overwrite(long offset, byte[] bytes) {
    checkRange(offset, bytes.length);
    medium.write(offset, bytes, 0, bytes.length);
    cache.write(offset, bytes, 0, bytes.length);
  }

  void truncate(long newLength) {
    length = Math.min(length, newLength);
    syncedLength = Math.min(syncedLength, length);
  }

  /** Lands none of the unsynced sectors, all of them, the first few, or any at all. */
  private void scatter(SplittableRandom random) {
    long sectors = unsynced.stream().mapToLong(w -> 1 + w.bytes().length / SECTOR_BYTES).sum();
    double lost =
        switch (random.nextInt(6)) {
          case 0 -> 1;
          case 1 -> 0;
          case 2 -> random.nextDouble();
          default -> 2.0 / (sectors + 3);
        };
    boolean inOrder = random.nextInt(3) == 0;
    for (Write write : unsynced) {
      for (int done = 0; done < write.bytes().length; ) {
        long offset = write.offset() + done;
        int size =
            (int) Math.min(write.bytes().length - done, SECTOR_BYTES - offset % SECTOR_BYTES);
        if (random.nextDouble() >= lost) {
          medium.write(offset, write.bytes(), done, size);
        } else if (lost < 1) {
          tear(offset, Arrays.copyOfRange(write.bytes(), done, done + size), random);
          lost = inOrder ? 1 : lost;
        }
        done += size;
      }
    }
    unsynced.clear();
  }

  /** Lands part of a sector, and may garble the next byte if that was to change. */
  private void tear(long offset, byte[] bytes, SplittableRandom random) {
    int landed = random.nextBoolean() ? 0 : random.nextInt(bytes.length);
    byte[] old = new byte[1];
    medium.read(offset + landed, old, 0, 1);
    if (old[0] != bytes[landed] && random.nextBoolean()) {
      bytes[landed++] = (byte) random.nextInt();
    }
    medium.write(offset, bytes, 0, landed);
  }

  private void checkRange(long offset, int count) {
    if (offset < 0 || offset + count > length) {
      throw new IllegalArgumentException(
          count + " bytes at " + offset + " are outside a file of " + length);
    }
  }
}
