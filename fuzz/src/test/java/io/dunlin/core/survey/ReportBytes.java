package io.dunlin.core.survey;

import io.dunlin.core.wire.WireReader;

/** A node's report, as a survey's pages carry it. */
public final class ReportBytes {
  private ReportBytes() {}

  public static byte[] encode(NodeReport report) {
    return RecordCodec.encode(report);
  }

  public static NodeReport decode(byte[] bytes) {
    return RecordCodec.decode(NodeReport.class, new WireReader(bytes));
  }
}
