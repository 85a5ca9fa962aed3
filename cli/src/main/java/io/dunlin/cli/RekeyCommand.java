package io.dunlin.cli;

import io.dunlin.node.MeshKey;
import java.nio.file.Path;
import picocli.CommandLine.Model.CommandSpec;

final class RekeyCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage()
        .description(
            "Replace the key of a running mesh, in three steps. After each, copy the file to every"
                + " machine that is to stay.");
    spec.addPositional(Arguments.parameter("FILE", "The key file, which is changed in place."));
  }

  @Override
  public int run(Arguments arguments, Streams streams) {
    String file = arguments.parameter();
    String again = "; copy " + file + " to every machine that is to stay, then run this again";
    streams.note(
        switch (MeshKey.rekey(Path.of(file))) {
          case ADDED -> "step 1 of 3: added a new key" + again;
          case IN_USE -> "step 2 of 3: the new key is the one in use" + again;
          case DONE ->
              "step 3 of 3: removed the old key; copy "
                  + file
                  + " to those machines once more, and any other is shut out";
        });
    return DONE;
  }
}
