package io.dunlin.core.stream;

import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.RangeSet;
import io.dunlin.core.coding.BlockCode;
import io.dunlin.core.link.Link;
import io.dunlin.core.wire.StreamFrames.Data;
import io.dunlin.core.wire.StreamFrames.Piece;
import io.dunlin.core.wire.StreamFrames.Plea;
import io.dunlin.core.wire.StreamFrames.Row;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One holder's answer to the pleas about one stream. It waits a moment, to gather them and to let
 * another holder go first. Then the missing pieces become a block, and it sends only as many rows
 * as the neediest neighbour lacks pieces: each row mends a different loss at each of them.
 */
final class GossipAnswer {
  private static final long SHORTEST_WAIT = 15 * MILLI;
  private static final long WAIT_PER_NEIGHBOUR = 5 * MILLI;
  private static final int SCARCE_SLOWDOWN = 6;
  private static final int SCARCE_MAX_PIECES = 4;

  /** Keeps the distances between pieces within a row's header. */
  private static final long MAX_SPAN = 64 << 20;

  private final Environment environment;
  private final Stream stream;
  private final Map<Link, Plea> pleas = new LinkedHashMap<>();
  private final RangeSet answered = new RangeSet();

  GossipAnswer(Environment environment, Stream stream, Link first, Runnable onDone, long now) {
    this.environment = environment;
    this.stream = stream;
    Context context = environment.context();
    long wait = SHORTEST_WAIT + context.jitter(0, WAIT_PER_NEIGHBOUR * first.crowd());
    context
        .timer(
            at -> {
              onDone.run();
              send(at);
            })
        .set(now + (first.isScarce(now) ? SCARCE_SLOWDOWN * wait : wait));
  }

  void add(Link from, Plea plea) {
    pleas.put(from, plea);
  }

  void leaveOut(long from, long to) {
    answered.add(from, to);
  }

  private void send(long now) {
    List<Link> receivers = List.copyOf(pleas.keySet());
    int mostPieces = environment.links().isScarce(now) ? SCARCE_MAX_PIECES : Row.MAX_PIECES;
    int pieceBytes =
        environment.links().maxFrameBytes(receivers)
            - Row.MAX_HEADER_BYTES
            - BlockCode.OVERHEAD_BYTES;
    List<Piece> pieces = pieces(pieceBytes, mostPieces);
    if (pieces.isEmpty() || pieces.stream().anyMatch(it -> answered.contains(it.offset()))) {
      return;
    }
    List<byte[]> block = pieces.stream().map(it -> stream.copy(it.offset(), it.length())).toList();
    long rows = pleas.values().stream().mapToLong(it -> lacks(it, pieces)).max().orElse(0);
    Context context = environment.context();
    if (rows == pieces.size()) {
      for (int i = 0; i < rows; i++) {
        Data data =
            new Data(stream.id(), pieces.get(i).offset(), block.get(i), 0, block.get(i).length);
        environment.links().sendOnce(data, receivers, now);
        context.counters().add(Counter.STREAM_BYTES_SENT, data.length());
      }
      return;
    }
    // Rows from a random index, so that two holders who both answer add to each other.
    int firstRow = context.random().nextInt(BlockCode.MAX_ROWS - Row.MAX_PIECES);
    for (int row = firstRow; row < firstRow + rows; row++) {
      byte[] symbol = BlockCode.repair(block, block.size(), row);
      environment.links().sendOnce(new Row(stream.id(), pieces, row, symbol), receivers, now);
      context.count(Counter.GOSSIP_ROWS_SENT);
    }
  }

  /** The first runs of held bytes that someone misses, cut wherever anyone's need changes. */
  private List<Piece> pieces(int mostBytes, int mostPieces) {
    RangeSet missed = new RangeSet();
    pleas.values().forEach(plea -> missed.addAll(plea.missing()));
    missed.retainAll(stream.held());
    List<Piece> pieces = new ArrayList<>();
    long at = missed.next(0);
    while (at >= 0 && pieces.size() < mostPieces && at - missed.start(0) < MAX_SPAN) {
      long end = Math.min(missed.runEnd(at), at + mostBytes);
      for (Plea plea : pleas.values()) {
        RangeSet missing = plea.missing();
        long change = missing.contains(at) ? missing.runEnd(at) : missing.next(at);
        end = change > at ? Math.min(end, change) : end;
      }
      pieces.add(new Piece(at, (int) (end - at)));
      at = missed.next(end);
    }
    return pieces;
  }

  private static long lacks(Plea plea, List<Piece> pieces) {
    RangeSet missing = plea.missing();
    long knownUpTo = missing.end(missing.rangeCount() - 1);
    return pieces.stream()
        .filter(
            it ->
                it.offset() < plea.heldFrom()
                    || it.end() > knownUpTo
                    || missing.contains(it.offset()))
        .count();
  }
}
