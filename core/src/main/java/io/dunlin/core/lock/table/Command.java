package io.dunlin.core.lock.table;

import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;

/**
 * An operation as the log holds it.
 *
 * @param stamp when its node sent it, in microseconds of that node's clock. The table only orders
 *     and echoes stamps. In a lapse it names the renewal that the leader last saw.
 */
public record Command(NodeId node, long stamp, Op op) {
  public static Command read(WireReader in) {
    return new Command(NodeId.read(in), in.offset(), Op.read(in));
  }

  public void write(WireWriter out) {
    op.write(out.i64(node.bits()).varint(stamp));
  }
}
