package io.dunlin.cli;

import io.dunlin.cli.status.Json;
import io.dunlin.cli.status.StatusText;
import io.dunlin.core.survey.MeshReport;
import picocli.CommandLine.Model.CommandSpec;

final class StatusCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage()
        .description("Show every node within reach: links, routes, destinations, locks and drops.");
    spec.addOption(Arguments.flag("--json", "Print one JSON object."));
    Membership.describe(spec);
  }

  @Override
  public int run(Arguments arguments, Streams streams) {
    try (Membership membership = Membership.brief(arguments, streams)) {
      streams.note("ready");
      MeshReport mesh = membership.survey("");
      if (arguments.has("--json")) {
        streams.print(Json.of(mesh) + "\n");
      } else {
        StatusText.lines(mesh).forEach(streams::printLine);
      }
      return DONE;
    } catch (InterruptedException e) {
      return FAILED;
    }
  }
}
