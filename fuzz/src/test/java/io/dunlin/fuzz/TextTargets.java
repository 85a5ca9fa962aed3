package io.dunlin.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.cli.door.Users;
import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.EnvelopeWriter;
import io.dunlin.core.message.Header;
import io.dunlin.core.message.Selector;
import io.dunlin.core.message.SelectorException;
import io.dunlin.core.message.Values;
import io.dunlin.core.stream.Filters;
import io.dunlin.core.stream.Topics;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.WireWriter;
import io.dunlin.jms.DunlinConnectionFactory;
import io.dunlin.node.KeyBytes;
import io.dunlin.node.Options;
import io.dunlin.node.Units;
import io.dunlin.node.UsageException;
import jakarta.jms.JMSRuntimeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** What users type and applications send. Each parser may throw only its documented exception. */
final class TextTargets {
  private static final Selector SELECTOR =
      Selector.parse("a * 2 > b OR s LIKE 'x%' OR t OR JMSType = JMSCorrelationID");
  private static final Envelope MESSAGE =
      Envelope.decode(
          new EnvelopeWriter()
              .begin(Envelope.Kind.NONE)
              .properties(Map.of("a", 0, "b", Long.MIN_VALUE, "d", 0.5, "s", "aaaaab", "t", true))
              .writeTo(new WireWriter())
              .toByteArray());

  private static final Pattern MAY_SPELL_CONFIG = Pattern.compile("(?i)config|%[4-7]");

  private TextTargets() {}

  static void envelopes(byte[] input) {
    Envelope envelope;
    try {
      envelope = Envelope.decode(input);
    } catch (MalformedException expected) {
      return;
    }
    // Once it is decoded, only the body can still be malformed.
    for (Header header : Header.values()) {
      envelope.header(header);
    }
    SELECTOR.matches(envelope, 4);
    Envelope.decode(new EnvelopeWriter().begin(envelope).writeTo(new WireWriter()).toByteArray());
    allow(MalformedException.class, () -> Values.readMap(envelope.bodyReader()));
    allow(MalformedException.class, () -> Values.readList(envelope.bodyReader()));
  }

  static void selectors(byte[] input) {
    Selector selector;
    try {
      selector = Selector.parse(new String(input, UTF_8));
    } catch (SelectorException expected) {
      return;
    }
    selector.matches(MESSAGE, 4);
  }

  /** A pattern, a space and a topic. */
  static void topics(byte[] input) {
    String[] words = new String(input, UTF_8).split(" ", 2);
    String topic = words[words.length - 1];
    try {
      Topics.checkPattern(words[0]);
      Topics.checkTopic(topic);
    } catch (IllegalArgumentException expected) {
      return;
    }
    if (Topics.matches(words[0], topic) && !Filters.passes(words[0], topic)) {
      throw new AssertionError("a filter hides a topic from a pattern that matches it");
    }
  }

  static void units(byte[] input) {
    String text = new String(input, UTF_8);
    allow(UsageException.class, () -> Units.parseDuration(text));
    allow(UsageException.class, () -> Units.parseSize(text));
    allow(UsageException.class, () -> Units.parseRate(text));
  }

  static void urls(byte[] input) {
    String url = new String(input, UTF_8);
    // A URL with that option reads whichever file it names.
    if (MAY_SPELL_CONFIG.matcher(url).find()) {
      return;
    }
    allow(UsageException.class, () -> use(Options.builder().url(url)));
    allow(JMSRuntimeException.class, () -> new DunlinConnectionFactory(url).close());
  }

  static void configs(byte[] input) {
    asFile(input, file -> use(Options.builder().config(file)));
  }

  static void keys(byte[] input) {
    asFile(input, KeyBytes::read);
  }

  static void users(byte[] input) {
    asFile(input, file -> Users.read(file).admits("ada", "secret"));
  }

  private static void use(Options.Builder builder) {
    Options options = builder.environment(Map.of()).build();
    options.queues();
    options.locks();
    options.rates();
    options.peers();
    options.dataDir();
    options.retentionBytes();
  }

  private static void asFile(byte[] input, Consumer<Path> reader) {
    try {
      Path file = Files.write(Files.createTempFile("dunlin-fuzz", null), input);
      try {
        allow(UsageException.class, () -> reader.accept(file));
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void allow(Class<? extends RuntimeException> documented, Runnable parse) {
    try {
      parse.run();
    } catch (RuntimeException e) {
      if (!documented.isInstance(e)) {
        throw e;
      }
    }
  }
}
