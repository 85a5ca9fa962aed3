package io.dunlin.core.queue;

import io.dunlin.core.base.Counter;

/** Moves messages that must not be delivered to {@code DLQ.<destination>}, on this same node. */
final class DeadLetters {
  private final Environment environment;
  private final Stock stock;
  private final Warner warner;

  DeadLetters(Environment environment, Stock stock) {
    this.environment = environment;
    this.stock = stock;
    warner = new Warner(environment);
  }

  /** Leaves it where it is if it is a dead letter already, or if the disk is full. */
  void move(Shelf shelf, Entry entry, String because, long now) {
    Content content = stock.read(shelf, entry, now);
    if (content == null
        || (Names.isDeadLetters(shelf.name) && content.terms().ttlMillis() == 0)
        || !environment.identity().reserve(content.length() + Records.OVERHEAD_BYTES)) {
      return;
    }
    String destination = content.topic().isEmpty() ? shelf.name : content.topic();
    String queue = Names.isDeadLetters(shelf.name) ? shelf.name : Names.deadLettersOf(destination);
    Content letter =
        new Content(
            content.terms().untimed(), "", content.bytes(), content.offset(), content.length());
    stock.change(
        () -> {
          stock.add(queue, letter, now);
          stock.finish(shelf, entry, now);
        });
    environment.context().count(Counter.MESSAGES_DEAD_LETTERED);
    warner.warn(
        "a message for '%s' %s; receive it from the queue '%s'"
            .formatted(destination, because, queue),
        now);
  }
}
