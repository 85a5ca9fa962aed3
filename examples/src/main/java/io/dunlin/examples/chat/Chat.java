package io.dunlin.examples.chat;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.Topic;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/**
 * A chat room with no server. Whoever comes back gets what was said meanwhile. Only jndi.properties
 * names the provider.
 */
public final class Chat {
  private Chat() {}

  @SuppressWarnings("BanJNDI") // The names are constants, and the directory is a local file.
  public static void main(String[] args) throws NamingException, IOException {
    if (args.length != 1) {
      System.err.println("usage: Chat NICKNAME");
      System.exit(2);
    }
    String nickname = args[0];
    ConnectionFactory factory = InitialContext.doLookup("ConnectionFactory");
    Topic room = InitialContext.doLookup("room");

    try (JMSContext speaking = factory.createContext()) {
      speaking.setClientID(nickname);
      // A context serves one thread, so the listener gets its own, on the same connection.
      try (JMSContext listening = speaking.createContext(JMSContext.AUTO_ACKNOWLEDGE)) {
        listening
            .createDurableConsumer(room, "chat", null, /* noLocal= */ true)
            .setMessageListener(Chat::show);
        System.err.println("You are " + nickname + ". End the input to leave.");

        JMSProducer producer = speaking.createProducer().setProperty("sender", nickname);
        var keyboard =
            new BufferedReader(new InputStreamReader(System.in, Charset.defaultCharset()));
        for (String line = keyboard.readLine(); line != null; line = keyboard.readLine()) {
          producer.send(room, line);
        }
      }
    }
  }

  private static void show(Message message) {
    try {
      System.out.println(
          message.getStringProperty("sender") + ": " + message.getBody(String.class));
    } catch (JMSException e) {
      System.err.println("Skipped a message: " + e.getMessage());
    }
  }
}
