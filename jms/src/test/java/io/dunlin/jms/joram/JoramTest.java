package io.dunlin.jms.joram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.dunlin.jms.DunlinConnectionFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import junit.framework.TestCase;
import junit.framework.TestSuite;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.jtests.jms.admin.Admin;

/** The JORAM conformance suite: every test in its jar, twice. */
class JoramTest {
  private static final int TESTS = 196;

  /** The most connections that a test of the suite opens. */
  private static final int MAX_CONNECTIONS = 4;

  private final AtomicInteger passed = new AtomicInteger();

  @TempDir Path dataDir;

  @TestFactory
  Stream<DynamicTest> onOneNode() throws Exception {
    return suiteOn(1);
  }

  @TestFactory
  Stream<DynamicTest> withEachConnectionOnItsOwnNode() throws Exception {
    return suiteOn(MAX_CONNECTIONS);
  }

  @AfterEach
  void allPassed() {
    MeshAdmin.nodes.forEach(DunlinConnectionFactory::close);
    assertThat(passed).hasValue(TESTS);
  }

  private Stream<DynamicTest> suiteOn(int nodeCount) throws Exception {
    String url = "dunlin://joram-" + UUID.randomUUID() + "?data-dir=" + dataDir + "&name=n";
    MeshAdmin.nodes =
        IntStream.range(0, nodeCount).mapToObj(i -> new DunlinConnectionFactory(url + i)).toList();
    for (DunlinConnectionFactory node : MeshAdmin.nodes) {
      node.createConnection().close();
    }
    return cases().stream().map(test -> dynamicTest(test.toString(), () -> run(test)));
  }

  private void run(TestCase test) {
    assertTimeoutPreemptively(Duration.ofMinutes(1), test::runBare);
    passed.incrementAndGet();
  }

  private static List<TestCase> cases() throws Exception {
    Path path = Path.of(Admin.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<TestCase> cases = new ArrayList<>();
    try (JarFile jar = new JarFile(path.toFile())) {
      for (String file : jar.stream().map(JarEntry::getName).sorted().toList()) {
        if (file.contains("/conform/") && file.endsWith("Test.class")) {
          Class<?> type = Class.forName(file.replace(".class", "").replace('/', '.'));
          Collections.list(new TestSuite(type).tests()).forEach(test -> cases.add((TestCase) test));
        }
      }
    }
    return cases;
  }
}
