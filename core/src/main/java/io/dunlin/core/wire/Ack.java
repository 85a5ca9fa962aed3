package io.dunlin.core.wire;

import io.dunlin.core.base.RangeSet;

/**
 * A receiver's report on one channel.
 *
 * @param senderTag the node whose channel this is about
 * @param channel which of its channels
 * @param sequence the highest datagram received
 * @param delayMicros how long ago that arrived
 * @param receivedBytes all bytes received on the channel, modulo 2^32
 * @param top the sources below this are held, except {@code missing}
 * @param missing per block, as many sources as the receiver needs more repair rows
 * @param loss the share of datagrams lost, in 255ths
 * @param burst the mean run of lost datagrams, in 16ths
 * @param pace a new timing of a pair of datagrams, or 0: 2^(pace/8) ns a byte
 */
public record Ack(
    int senderTag,
    int channel,
    long sequence,
    long delayMicros,
    int receivedBytes,
    long top,
    RangeSet missing,
    int loss,
    int burst,
    int pace) {

  /** Reads all that follows the tag, which only a broadcast has to carry. */
  static Ack read(int senderTag, WireReader in) {
    int channel = in.varint(Integer.MAX_VALUE);
    long sequence = in.offset();
    long delayMicros = in.offset();
    int receivedBytes = in.i32();
    RangeSet missing = Ranges.read(in);
    long top = endOf(missing) + in.offset();
    return new Ack(
        senderTag,
        channel,
        sequence,
        delayMicros,
        receivedBytes,
        top,
        missing,
        in.u8(),
        in.u8(),
        in.u8());
  }

  void write(WireWriter out) {
    out.varint(channel).varint(sequence).varint(delayMicros).i32(receivedBytes);
    Ranges.write(out, missing);
    out.varint(top - endOf(missing)).u8(loss).u8(burst).u8(pace);
  }

  private static long endOf(RangeSet ranges) {
    return ranges.isEmpty() ? 0 : ranges.end(ranges.rangeCount() - 1);
  }

  /** What the receiver would have said, had it known that there are sources up to here. */
  public Ack lackingUpTo(long realTop) {
    RangeSet lacking = missing.copy();
    lacking.add(top, realTop);
    return new Ack(
        senderTag,
        channel,
        sequence,
        delayMicros,
        receivedBytes,
        realTop,
        lacking,
        loss,
        burst,
        pace);
  }

  /** With its tag. */
  public int encodedBytes() {
    WireWriter out = new WireWriter();
    write(out);
    return Integer.BYTES + out.size();
  }
}
