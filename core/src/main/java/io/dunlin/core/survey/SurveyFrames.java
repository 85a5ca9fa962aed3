package io.dunlin.core.survey;

import io.dunlin.core.base.RangeSet;
import io.dunlin.core.wire.Frame;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.Ranges;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;

/** A flooded call for reports, and the routed frames that fetch them in pages. */
final class SurveyFrames {
  static final int PAGE_BYTES = 380;
  static final int MAX_PAGES = 256;
  static final int MAX_CALLED = 64;

  private SurveyFrames() {}

  /**
   * Each node passes each call on once.
   *
   * @param serial rises with each call from one node
   * @param focus a destination to report on, or empty for all
   * @param called the marks of the nodes that are to answer, or none for all
   */
  record Call(NodeId surveyor, long serial, long survey, String focus, List<Integer> called)
      implements Frame {
    static Call read(WireReader in) {
      Call call =
          new Call(NodeId.read(in), in.varint(), in.varint(), in.string(), new ArrayList<>());
      for (int left = in.varint(MAX_CALLED); left > 0; left--) {
        call.called.add(in.u16());
      }
      return call;
    }

    @Override
    public FrameType type() {
      return FrameType.SURVEY;
    }

    @Override
    public void writeBody(WireWriter out) {
      out.i64(surveyor.bits()).varint(serial).varint(survey).string(focus).varint(called.size());
      called.forEach(out::u16);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Page(long survey, int number, int pages, byte[] bytes) implements Frame {
    static Page read(WireReader in) {
      return new Page(in.varint(), in.varint(MAX_PAGES), in.varint(MAX_PAGES), in.blob());
    }

    @Override
    public FrameType type() {
      return FrameType.REPORT;
    }

    @Override
    public void writeBody(WireWriter out) {
      out.varint(survey).varint(number).varint(pages).blob(bytes);
    }
  }

  record Ask(long survey, RangeSet pages) implements Frame {
    static Ask read(WireReader in) {
      return new Ask(in.varint(), Ranges.read(in));
    }

    @Override
    public FrameType type() {
      return FrameType.REPORT_ASK;
    }

    @Override
    public void writeBody(WireWriter out) {
      Ranges.write(out.varint(survey), pages);
    }
  }
}
