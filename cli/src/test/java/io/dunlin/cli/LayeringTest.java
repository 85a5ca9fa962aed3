package io.dunlin.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import io.dunlin.core.Engine;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Fingerprint;
import io.dunlin.core.base.Plural;
import io.dunlin.core.base.Trouble;
import io.dunlin.core.link.Endpoint;
import io.dunlin.core.link.LinkStatus;
import io.dunlin.core.link.SiteTie;
import io.dunlin.core.lock.Fence;
import io.dunlin.core.lock.ForcedRelease;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockReport;
import io.dunlin.core.lock.LockRequest;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Protocol;
import io.dunlin.core.queue.Backlog;
import io.dunlin.core.queue.ConsumerStatus;
import io.dunlin.core.queue.InDoubt;
import io.dunlin.core.queue.Outcome;
import io.dunlin.core.queue.QueueSettings;
import io.dunlin.core.queue.SubscriptionName;
import io.dunlin.core.queue.SubscriptionSpec;
import io.dunlin.core.register.Edit;
import io.dunlin.core.register.Reading;
import io.dunlin.core.route.Routing;
import io.dunlin.core.site.SiteSettings;
import io.dunlin.core.site.SiteStatus;
import io.dunlin.core.stream.Gap;
import io.dunlin.core.stream.StreamInfo;
import io.dunlin.core.stream.SubscriptionStatus;
import io.dunlin.core.stream.TopicStatus;
import io.dunlin.core.stream.Topics;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private static final JavaClasses SHIPPED =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.dunlin");

  private static final String SYSTEM_TIME =
      "java\\..*\\.((nanoTime|currentTimeMillis|parkNanos|awaitNanos|timedWait|sleep)\\(.*"
          + "|wait\\(long.*|(get|await|poll|tryAcquire)\\(long, .*TimeUnit\\))";

  /** What the node's API hands out, and the format of a message's payload. */
  private static final DescribedPredicate<JavaClass> VALUES =
      resideInAPackage("io.dunlin.core.message..")
          .or(resideInAPackage("io.dunlin.core.survey.."))
          .or(resideInAPackage("io.dunlin.core.text.."))
          .or(
              belongToAnyOf(
                  Backlog.class,
                  Edit.class,
                  Reading.class,
                  QueueSettings.class,
                  Fingerprint.class,
                  Topics.class,
                  ConsumerStatus.class,
                  SubscriptionStatus.class,
                  TopicStatus.class,
                  Trouble.class,
                  InDoubt.class,
                  Outcome.Status.class,
                  SubscriptionName.class,
                  SubscriptionSpec.class,
                  Counter.class,
                  Plural.class,
                  Fence.class,
                  ForcedRelease.class,
                  LockProblem.class,
                  LockReport.class,
                  LockRequest.class,
                  LockSpec.class,
                  Protocol.class,
                  Endpoint.class,
                  Gap.class,
                  LinkStatus.class,
                  SiteTie.class,
                  SiteStatus.class,
                  SiteSettings.class,
                  MalformedException.class,
                  NodeId.class,
                  Routing.class,
                  StreamInfo.class,
                  WireReader.class,
                  WireWriter.class));

  private static final ArchRule DOORS_HOLD_NO_PROTOCOL =
      noClasses()
          .that()
          .resideInAnyPackage("io.dunlin.jms..", "io.dunlin.mqtt..", "io.dunlin.cli..")
          .should()
          .dependOnClassesThat(
              resideInAPackage("io.dunlin.core..").and(DescribedPredicate.not(VALUES)));

  @Test
  void modulesDependOnlyDownward() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("cli")
        .definedBy("io.dunlin.cli..")
        .layer("jms")
        .definedBy("io.dunlin.jms..")
        .layer("mqtt")
        .definedBy("io.dunlin.mqtt..")
        .layer("node")
        .definedBy("io.dunlin.node..")
        .layer("sim")
        .definedBy("io.dunlin.sim..")
        .layer("core")
        .definedBy("io.dunlin.core..")
        .whereLayer("jms")
        .mayOnlyAccessLayers("node", "core")
        .whereLayer("mqtt")
        .mayOnlyAccessLayers("node", "core")
        .whereLayer("node")
        .mayOnlyAccessLayers("core")
        .whereLayer("sim")
        .mayOnlyAccessLayers("core")
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .check(SHIPPED);
  }

  /** Or the test kit would run that code by the system's clock. */
  @Test
  void whatApplicationsWaitForGoesByTheirNodesClock() {
    noClasses()
        .that()
        .resideInAnyPackage("io.dunlin.node", "io.dunlin.jms..")
        .and()
        .haveNameNotMatching(
            ".*\\.(EventLoop|Alarm|Coalescer|GroupCommit|Store|Guests|Network|Callbacks)(\\$.*)?")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "reads or waits for the system's clock",
                call -> call.getTarget().getFullName().matches(SYSTEM_TIME)))
        .check(SHIPPED);
  }

  @Test
  void doorsUseOnlyTheCoresValues() {
    DOORS_HOLD_NO_PROTOCOL.check(SHIPPED);
  }

  @Test
  void aDoorThatHoldsTheEngineIsCaught() {
    JavaClasses offender = new ClassFileImporter().importClasses(Offender.class);
    assertThatThrownBy(() -> DOORS_HOLD_NO_PROTOCOL.check(offender)).hasMessageContaining("Engine");
  }

  record Offender(Engine engine) {}
}
