package io.dunlin.bench.locks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.retry.RetryForever;
import org.apache.zookeeper.server.embedded.ZooKeeperServerEmbedded;

/** Curator's mutex, on a ZooKeeper server in this JVM that syncs its log to disk. */
final class CuratorMutex implements Mutex {
  private static final int CLIENT_PORT = 2181;
  private static final int RETRY_MILLIS = 50;

  private final InterProcessMutex mutex;

  CuratorMutex(Member member) throws Exception {
    Path base = member.folder().resolve(member.name());
    Path data = Files.createDirectories(base.resolve("data"));
    Files.writeString(data.resolve("myid"), Integer.toString(member.index() + 1));
    Properties settings = new Properties();
    settings.setProperty("dataDir", data.toString());
    settings.setProperty("clientPort", Integer.toString(CLIENT_PORT));
    settings.setProperty("tickTime", "2000");
    settings.setProperty("initLimit", "10");
    settings.setProperty("syncLimit", "5");
    settings.setProperty("admin.enableServer", "false");
    for (int i = 0; i < member.addresses().size(); i++) {
      settings.setProperty("server." + (i + 1), member.addresses().get(i) + ":2888:3888");
    }
    ZooKeeperServerEmbedded.builder().baseDir(base).configuration(settings).build().start();

    CuratorFramework client =
        CuratorFrameworkFactory.builder()
            .connectString("127.0.0.1:" + CLIENT_PORT)
            .ensembleTracker(false)
            .retryPolicy(new RetryForever(RETRY_MILLIS))
            .build();
    client.start();
    client.blockUntilConnected();
    mutex = new InterProcessMutex(client, "/bench");
  }

  @Override
  public long acquire() throws Exception {
    mutex.acquire();
    return 0;
  }

  @Override
  public void release() throws Exception {
    mutex.release();
  }
}
