package io.dunlin.core.lock;

import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;

/**
 * The record of a hold that an operator ended.
 *
 * @param holder the name of the node that held it
 * @param operator the name of the node that asked
 */
public record ForcedRelease(Fence fence, String holder, String operator, String reason) {
  public static ForcedRelease read(WireReader in) {
    Fence fence = new Fence(in.string(), in.varint(Integer.MAX_VALUE), in.varint());
    return new ForcedRelease(fence, in.string(), in.string(), in.string());
  }

  public void write(WireWriter out) {
    out.string(fence.lock()).varint(fence.slot()).varint(fence.token());
    out.string(holder).string(operator).string(reason);
  }
}
