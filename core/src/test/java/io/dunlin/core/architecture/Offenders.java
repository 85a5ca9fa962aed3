package io.dunlin.core.architecture;

import java.io.File;
import java.net.InetAddress;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Code that is inspected but never run. */
final class Offenders {
  private Offenders() {}

  record Threads(Thread thread, Executor executor) {}

  record Locks(Lock lock) {
    synchronized void guarded() {}
  }

  record Sockets(InetAddress address, DatagramChannel channel) {}

  record Files(File file, Path path) {}

  record Clocks(Clock clock) {
    List<Object> use() {
      LongSupplier byReference = System::nanoTime;
      return List.of(byReference, System.currentTimeMillis(), Instant.now());
    }
  }

  record Randoms(SecureRandom secure, ThreadLocalRandom local) {
    List<Object> use() {
      return List.of(new Random(), new SplittableRandom(), Math.random(), UUID.randomUUID());
    }
  }

  record Hashes() {
    List<Object> use() {
      Supplier<Set<String>> byReference = HashSet::new;
      return List.of(byReference, new HashMap<>(), new IdentityHashMap<>(), Set.of(), Map.of());
    }
  }

  record Innocent() {
    List<Object> use() {
      return List.of(
          new Random(1),
          new SplittableRandom(1),
          new LinkedHashMap<>(),
          new LinkedHashSet<>().size(),
          TimeUnit.SECONDS.toNanos(1),
          Instant.ofEpochMilli(1));
    }
  }
}
