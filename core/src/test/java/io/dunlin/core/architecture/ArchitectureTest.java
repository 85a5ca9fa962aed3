package io.dunlin.core.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import io.dunlin.core.architecture.CoreRules.Ban;
import io.dunlin.core.architecture.upward.link.Upper;
import io.dunlin.core.architecture.upward.wire.Lower;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ArchitectureTest {
  private static final String ROOT = "io.dunlin.core";
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages(ROOT);

  @Test
  void packagesDependOnlyDownward() {
    CoreRules.layers(ROOT).check(CORE);
  }

  @ParameterizedTest
  @EnumSource
  void theCoreKeepsEachBan(Ban ban) {
    ban.rule().check(CORE);
  }

  @Test
  void anUpwardDependencyIsCaught() {
    ArchRule rule = CoreRules.layers(ROOT + ".architecture.upward");
    assertThat(violations(rule, Lower.class)).contains("Upper");
    assertThat(violations(rule, Upper.class)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "base, ''",
    "route, stream",
    "message, link",
    "stream, message",
    "other, base",
    "link, other"
  })
  void otherWrongDirectionsAreRefused(String from, String to) {
    assertThat(CoreRules.mayUse(from, to)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "THREADS, Threads, lang.Thread Executor",
    "LOCKS, Locks, locks.Lock synchronized",
    "SOCKETS, Sockets, InetAddress DatagramChannel",
    "FILES, Files, io.File Path",
    "CLOCKS, Clocks, time.Clock nanoTime currentTimeMillis Instant.now",
    "UNSEEDED_RANDOM, Randoms, Secure ThreadLocal util.Random Splittable Math.random randomUUID",
    "HASH_ORDER, Hashes, util.HashMap HashSet IdentityHashMap Set.of Map.of"
  })
  void eachBanCatchesItsOffenders(Ban ban, String offender, String expected) throws Exception {
    Class<?> type = Class.forName(Offenders.class.getName() + "$" + offender);
    assertThat(violations(ban.rule(), type)).contains(expected.split(" ", -1));
    assertThat(violations(ban.rule(), Offenders.Innocent.class)).isEmpty();
  }

  private static String violations(ArchRule rule, Class<?> type) {
    JavaClasses imported = new ClassFileImporter().importClasses(type);
    return String.join("\n", rule.evaluate(imported).getFailureReport().getDetails());
  }
}
