package io.dunlin.bench.testbed;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives each test a testbed, and prints the logs of its processes if the test fails. */
public final class TestbedExtension implements ParameterResolver, AfterEachCallback {
  private static final Namespace STORE = Namespace.create(TestbedExtension.class);

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType().equals(Testbed.class);
  }

  @Override
  public Testbed resolveParameter(ParameterContext parameter, ExtensionContext context) {
    // JUnit closes what its store holds.
    return context.getStore(STORE).getOrComputeIfAbsent(Testbed.class);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Testbed testbed = context.getStore(STORE).get(Testbed.class, Testbed.class);
    if (testbed != null && context.getExecutionException().isPresent()) {
      System.err.printf(
          "Logs of %s %s%n%s",
          context.getRequiredTestMethod().getName(), context.getDisplayName(), testbed.logs());
    }
  }
}
