package io.dunlin.jms.internal.message;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.wire.MalformedException;

/** Makes the messages that one session delivers. Each delivery gets an object of its own. */
public final class MessageDecoder {
  private final AllowList allowList;
  private final Acknowledger session;

  public MessageDecoder(AllowList allowList, Acknowledger session) {
    this.allowList = allowList;
    this.session = session;
  }

  /** Throws {@link MalformedException} if the body of a map or a stream is not one. */
  public DunlinMessage decode(Envelope envelope, int deliveryCount) {
    DunlinMessage message =
        switch (envelope.kind()) {
          case NONE -> new DunlinMessage();
          case TEXT -> DunlinTextMessage.from(envelope);
          case BYTES -> DunlinBytesMessage.from(envelope);
          case MAP -> new DunlinMapMessage(envelope);
          case STREAM -> new DunlinStreamMessage(envelope);
          case OBJECT -> DunlinObjectMessage.from(envelope, allowList);
        };
    message.markReceived(envelope, deliveryCount, session);
    return message;
  }
}
