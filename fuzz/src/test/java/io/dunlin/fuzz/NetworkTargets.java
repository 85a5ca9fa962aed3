package io.dunlin.fuzz;

import io.dunlin.cli.status.Json;
import io.dunlin.cli.status.StatusText;
import io.dunlin.core.post.LetterType;
import io.dunlin.core.survey.Diagnosis;
import io.dunlin.core.survey.MeshReport;
import io.dunlin.core.survey.NodeReport;
import io.dunlin.core.survey.ReportBytes;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.MalformedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What other nodes send. An engine may throw nothing, whatever a member says to it. */
final class NetworkTargets {
  static final List<Integer> FRAMES =
      Arrays.stream(FrameType.values()).map(FrameType::code).toList();
  static final List<Integer> LETTERS =
      Arrays.stream(LetterType.values()).map(LetterType::code).toList();

  /** Behind the seal, the low three bits of the first byte: a handshake, or a channel's kind. */
  private static final List<Integer> DATAGRAMS = List.of(0, 1, 2, 3, 5, 6, 7, 8);

  private static final int SEALED = 8;

  private static MeshReport survey;

  private NetworkTargets() {}

  static void datagrams(byte[] input) {
    Edits edits = new Edits(input, DATAGRAMS);
    Story story = new Story();
    story.air.plaintextChange = plaintext -> edits.apply(plaintext[0] & 7, plaintext);
    story.air.sealedChange = datagram -> edits.apply(SEALED, datagram);
    story.play(Story.BEATS / 2);
  }

  static Edits frames(byte[] input) {
    Edits edits = new Edits(input, FRAMES);
    Story story = new Story();
    story.engines.forEach(engine -> Taps.editFrames(engine, edits));
    story.play(Story.FIRST_LOCKING + 1);
    // The lock protocols add their handlers on first use.
    story.engines.forEach(engine -> Taps.editFrames(engine, edits));
    story.play(Story.BEATS);
    story.surveys.forEach(NetworkTargets::show);
    return edits;
  }

  static Edits letters(byte[] input) {
    Edits edits = new Edits(input, LETTERS);
    Story story = new Story();
    story.engines.forEach(engine -> Taps.editLetters(engine, edits));
    story.play(Story.BEATS);
    // What was accepted has been stored, and must open again.
    new Story(1, story.disks).play(Story.BEATS / 8);
    return edits;
  }

  static void reports(byte[] input) {
    if (survey == null) {
      Story story = new Story();
      story.play(Story.BEATS);
      survey = story.surveys.get(0);
    }
    Edits edits = new Edits(input, List.of(0));
    List<NodeReport> nodes = new ArrayList<>();
    try {
      for (NodeReport node : survey.nodes()) {
        nodes.add(ReportBytes.decode(edits.apply(0, ReportBytes.encode(node))));
      }
    } catch (MalformedException expected) {
      return;
    }
    show(new MeshReport(survey.mesh(), nodes, survey.silent()));
  }

  private static void show(MeshReport mesh) {
    StatusText.lines(mesh);
    Json.of(mesh);
    for (String destination : List.of("jobs", "idle", "t/x", "T/y")) {
      Json.of(destination, Diagnosis.of(mesh, destination));
    }
  }
}
