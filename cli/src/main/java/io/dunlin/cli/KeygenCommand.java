package io.dunlin.cli;

import io.dunlin.node.MeshKey;
import io.dunlin.node.UsageException;
import java.nio.file.Path;
import picocli.CommandLine.Model.CommandSpec;

final class KeygenCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage().description("Write a new mesh key. Never overwrites a file.");
    spec.addPositional(Arguments.parameter("FILE", "Where to write it, such as mesh.key."));
  }

  @Override
  public int run(Arguments arguments, Streams streams) {
    String file = arguments.parameter();
    if (file.isBlank() || file.equals("-")) {
      throw new UsageException("keygen needs a file's name, such as mesh.key");
    }
    MeshKey.generate(Path.of(file));
    streams.note("wrote " + file + "; copy it to every machine, and give it as --key-file");
    return DONE;
  }
}
