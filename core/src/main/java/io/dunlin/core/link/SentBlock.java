package io.dunlin.core.link;

import io.dunlin.core.coding.BlockCode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Consecutive sources of a channel, kept until their whole audience has them. */
final class SentBlock {
  /** About what any datagram costs, however short. */
  private static final int NEGLIGIBLE_BYTES = 128;

  private final long start;
  private final List<Recipient> audience;
  private final List<byte[]> sources = new ArrayList<>();
  private final Layer base = new Layer(this, null);
  private final List<Layer> further = new ArrayList<>();
  private int bytes;
  private int longestSource;

  SentBlock(long start, List<Recipient> audience) {
    this.start = start;
    this.audience = audience;
  }

  long start() {
    return start;
  }

  long end() {
    return start + sources.size();
  }

  int count() {
    return sources.size();
  }

  int bytes() {
    return bytes;
  }

  int rowBytes() {
    return longestSource + BlockCode.OVERHEAD_BYTES;
  }

  List<Recipient> audience() {
    return audience;
  }

  /** Whether mending this source, or those before it, would take rows that are far too long. */
  boolean isUnlike(int sourceBytes) {
    int shorter = Math.min(sourceBytes, rowBytes());
    return Math.max(sourceBytes, rowBytes()) > 2 * shorter + NEGLIGIBLE_BYTES;
  }

  boolean isFull() {
    return sources.size() == BlockCode.MAX_SOURCES;
  }

  boolean isSettled() {
    for (Recipient recipient : audience) {
      if (!isSettledAt(recipient)) {
        return false;
      }
    }
    return true;
  }

  boolean isSettledAt(Recipient recipient) {
    return !recipient.isOwed() || recipient.settledTop() >= end();
  }

  void add(byte[] source) {
    sources.add(source);
    bytes += source.length;
    longestSource = Math.max(longestSource, source.length);
  }

  void remove(Recipient recipient) {
    audience.remove(recipient);
    further.remove(furtherLayer(recipient));
  }

  Layer base() {
    return base;
  }

  /** The layer in which this recipient's losses are mended. */
  Layer layerFor(Recipient recipient) {
    if (!recipient.isApart()) {
      return base;
    }
    Layer layer = furtherLayer(recipient);
    if (layer == null) {
      layer = new Layer(this, recipient);
      further.add(layer);
    }
    return layer;
  }

  @Nullable Layer dueLayer() {
    if (base.isDue()) {
      return base;
    }
    for (Layer layer : further) {
      if (layer.isDue()) {
        return layer;
      }
    }
    return null;
  }

  int rowsSentAfter(long sequence, Recipient to) {
    Layer own = furtherLayer(to);
    return base.rowsSentAfter(sequence) + (own == null ? 0 : own.rowsSentAfter(sequence));
  }

  int rowsSentUpTo(long sequence, Recipient to) {
    Layer own = furtherLayer(to);
    return base.rowsIssued() + (own == null ? 0 : own.rowsIssued()) - rowsSentAfter(sequence, to);
  }

  /** Makes a row over the sources so far. */
  byte[] row(int index) {
    return BlockCode.repair(sources, sources.size(), index);
  }

  private @Nullable Layer furtherLayer(Recipient recipient) {
    for (Layer layer : further) {
      if (recipient.equals(layer.sole())) {
        return layer;
      }
    }
    return null;
  }
}
