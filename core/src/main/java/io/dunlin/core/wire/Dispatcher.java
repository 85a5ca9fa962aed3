package io.dunlin.core.wire;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Hands each frame to the layer that registered its type. Unknown types, and bytes after a known
 * body, are passed over, so that either can be added within one version of the wire.
 *
 * @param <S> who the frames came from
 */
public final class Dispatcher<S> {
  /** Takes one decoded frame. */
  public interface Handler<S, F> {
    void handle(S from, F frame, long nowNanos);
  }

  private final List<@Nullable Handler<S, WireReader>> handlers =
      new ArrayList<>(Collections.nCopies(256, null));

  public <F> void on(FrameType type, Function<WireReader, F> reader, Handler<S, F> handler) {
    on(type, (from, body, now) -> handler.handle(from, reader.apply(body), now));
  }

  public void on(FrameType type, Handler<S, WireReader> handler) {
    handlers.set(type.code(), handler);
  }

  public void dispatch(S from, WireReader frames, long nowNanos) {
    while (frames.remaining() > 0) {
      Handler<S, WireReader> handler = handlers.get(frames.u8());
      WireReader body = frames.slice(frames.count());
      if (handler != null) {
        handler.handle(from, body, nowNanos);
      }
    }
  }
}
