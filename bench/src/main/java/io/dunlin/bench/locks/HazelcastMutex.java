package io.dunlin.bench.locks;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.cp.lock.FencedLock;
import java.util.List;

/** Hazelcast's FencedLock, on a CP member in this JVM that keeps its log in memory. */
final class HazelcastMutex implements Mutex {
  private final FencedLock lock;

  /** What Hazelcast asks for at start-up, to run at its best. */
  static List<String> jvmFlags() {
    return List.of(
        "--add-modules=java.se",
        "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
        "--add-opens=java.management/sun.management=ALL-UNNAMED",
        "--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED");
  }

  HazelcastMutex(Member member) {
    Config config =
        new Config()
            .setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.logging.type", "slf4j")
            .setProperty("hazelcast.local.localAddress", member.address());
    JoinConfig join = config.getNetworkConfig().setPortAutoIncrement(false).getJoin();
    join.getAutoDetectionConfig().setEnabled(false);
    join.getMulticastConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(true).setMembers(member.addresses());
    config.getCPSubsystemConfig().setCPMemberCount(member.addresses().size());
    lock = Hazelcast.newHazelcastInstance(config).getCPSubsystem().getLock("bench");
  }

  @Override
  public long acquire() {
    return lock.lockAndGetFence();
  }

  @Override
  public void release() {
    lock.unlock();
  }
}
