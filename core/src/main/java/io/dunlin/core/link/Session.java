package io.dunlin.core.link;

import io.dunlin.core.wire.NodeId;

/** A neighbour's session that has echoed a challenge. All links to that neighbour share it. */
record Session(SessionCipher cipher, ReplayWindow replays) {
  NodeId node() {
    return cipher.node();
  }
}
