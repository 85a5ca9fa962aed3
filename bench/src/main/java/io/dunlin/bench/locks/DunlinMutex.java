package io.dunlin.bench.locks;

import io.dunlin.core.lock.Protocol;
import io.dunlin.node.LeaseLock;
import io.dunlin.node.Node;
import io.dunlin.node.Options;

/** A voter on its defaults, with encryption, which syncs its log to disk. */
final class DunlinMutex implements Mutex {
  private final LeaseLock lock;

  DunlinMutex(Member member, Protocol protocol) {
    Options options =
        Options.builder()
            .mesh("bench")
            .name(member.name())
            .networkInterface(member.interfaceName())
            .keyFile(member.folder().resolve(Member.KEY_FILE))
            .dataDir(member.folder().resolve(member.name()))
            .voters(Member.NAMES.toArray(String[]::new))
            .build();
    lock =
        Node.start(options)
            .locks()
            .mutex("bench")
            .withProtocol(protocol)
            .patient(problem -> System.err.println(problem.getMessage()))
            .asLock();
  }

  @Override
  public long acquire() {
    lock.lock();
    return lock.lease().token();
  }

  @Override
  public void release() {
    lock.unlock();
  }
}
