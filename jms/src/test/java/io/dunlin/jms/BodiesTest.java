package io.dunlin.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BodiesTest extends TwoNodes {
  @Test
  void textKeepsNullApartFromEmpty() throws JMSException {
    for (String text :
        Arrays.asList(null, "", "h\u00e9\u0000\ud83d\udc26", "x".repeat(3_000_000))) {
      assertThat(carried(carried(out.createTextMessage(text))).getText()).isEqualTo(text);
    }
  }

  @Test
  void aReceivedBodyIsReadOnlyUntilCleared() throws JMSException {
    TextMessage text = carried(out.createTextMessage("a"));
    assertThat(outcome(() -> text.setText("b"))).isEqualTo(MessageNotWriteableException.class);
    text.clearBody();
    assertThat(text.getText()).isNull();
    text.setText("b");
    assertThat(carried(text).getText()).isEqualTo("b");
  }

  @Test
  void bytesAreWrittenAsDataOutputWritesThem() throws JMSException {
    BytesMessage sent = out.createBytesMessage();
    for (Object value : List.of(true, (byte) -1, (short) -2, 'c', 4, 5L, 6f, 7d, "\u00e9\0")) {
      sent.writeObject(value);
    }
    sent.writeBytes(new byte[] {1, 2, 3, 4}, 1, 3);
    assertThat(outcome(sent::readByte)).isEqualTo(MessageNotReadableException.class);
    assertThat(outcome(() -> sent.writeObject(null))).isEqualTo(NullPointerException.class);

    BytesMessage bytes = carried(sent);
    assertThat(bytes.getBodyLength()).isEqualTo(39);
    assertThat(bytes.readBoolean()).isTrue();
    assertThat(bytes.readUnsignedByte()).isEqualTo(255);
    assertThat(bytes.readUnsignedShort()).isEqualTo(65534);
    assertThat(bytes.readChar()).isEqualTo('c');
    assertThat(bytes.readInt()).isEqualTo(4);
    assertThat(bytes.readLong()).isEqualTo(5);
    assertThat(bytes.readFloat()).isEqualTo(6f);
    assertThat(bytes.readDouble()).isEqualTo(7d);
    assertThat(bytes.readUTF()).isEqualTo("\u00e9\0");
    assertThat(outcome(bytes::readInt)).isEqualTo(MessageEOFException.class);
    assertThat(outcome(bytes::readUTF)).isEqualTo(MessageEOFException.class);
    byte[] rest = new byte[4];
    assertThat(bytes.readBytes(rest)).isEqualTo(3);
    assertThat(rest).startsWith(2, 3, 4);
    assertThat(bytes.readBytes(rest)).isEqualTo(-1);

    assertThat(carried(bytes).getBodyLength()).as("forwarded whole").isEqualTo(39);
    assertThat(bytes.getBody(byte[].class)).hasSize(39).startsWith(1, -1, -1, -2, 0, 'c');
    assertThat(bytes.readBoolean()).as("getBody resets").isTrue();
  }

  @Test
  void aSentMessageCanBeChangedAndSentAgain() throws JMSException {
    MessageConsumer consumer = in.createConsumer(topic);
    BytesMessage message = out.createBytesMessage();
    message.writeByte((byte) 1);
    producer.send(message);
    message.writeByte((byte) 2);
    producer.send(message);
    assertThat(next(consumer).getBody(byte[].class)).containsExactly(1);
    assertThat(next(consumer).getBody(byte[].class)).containsExactly(1, 2);
  }

  @Test
  void aStreamsByteFieldIsReadInParts() throws JMSException {
    StreamMessage sent = out.createStreamMessage();
    sent.writeBytes(new byte[] {1, 2, 3, 4});
    sent.writeBytes(new byte[0]);
    sent.writeObject(null);
    sent.writeBytes(new byte[] {5, 6, 7});
    StreamMessage stream = carried(sent);
    byte[] buffer = new byte[2];
    List<Integer> counts = new ArrayList<>(List.of(stream.readBytes(buffer)));
    assertThat(outcome(stream::readObject)).isEqualTo(MessageFormatException.class);
    while (counts.size() < 7) {
      counts.add(stream.readBytes(buffer));
    }
    assertThat(counts).containsExactly(2, 2, -1, 0, -1, 2, 1);
    assertThat(buffer).startsWith(7);
    assertThat(outcome(stream::readObject)).isEqualTo(MessageEOFException.class);
  }

  @Test
  void aMapCopiesArraysInAndOut() throws JMSException {
    MapMessage map = out.createMapMessage();
    byte[] bytes = {1};
    map.setBytes("b", bytes);
    bytes[0] = 2;
    map.getBytes("b")[0] = 3;
    assertThat(carried(map).getBytes("b")).containsExactly(1);
  }

  @Test
  void getBodyChecksTheTypeOnlyIfThereIsABody() throws JMSException {
    for (Message empty :
        List.of(
            out.createMessage(),
            out.createTextMessage(),
            out.createBytesMessage(),
            out.createMapMessage(),
            out.createObjectMessage())) {
      assertThat(carried(empty).getBody(Boolean.class)).isNull();
      assertThat(empty.isBodyAssignableTo(Boolean.class)).isTrue();
    }
    MapMessage map = out.createMapMessage();
    map.setInt("i", 1);
    assertThat(carried(map).getBody(Object.class)).isEqualTo(Map.of("i", 1));
    for (Message full :
        List.of(
            map,
            out.createTextMessage("t"),
            out.createObjectMessage(1),
            out.createStreamMessage())) {
      assertThat(full.isBodyAssignableTo(Boolean.class)).isFalse();
      assertThat(outcome(() -> full.getBody(Boolean.class)))
          .isEqualTo(MessageFormatException.class);
    }
  }

  @Test
  void section3_12_foreignMessagesAreSentAndStamped() throws JMSException {
    TextMessage text = foreign(TextMessage.class, out.createTextMessage("t"));
    text.setIntProperty("p", 1);
    text.setJMSType("kind");
    TextMessage received = carried(text);
    assertThat(received.getText()).isEqualTo("t");
    assertThat(received.getIntProperty("p")).isEqualTo(1);
    assertThat(received.getJMSType()).isEqualTo("kind");
    assertThat(text.getJMSMessageID()).isNotNull().isEqualTo(received.getJMSMessageID());
    assertThat(text.getJMSDestination()).isEqualTo(topic);

    BytesMessage bytes = foreign(BytesMessage.class, out.createBytesMessage());
    bytes.writeBytes(new byte[5000]);
    assertThat(carried(bytes).getBodyLength()).isEqualTo(5000);
    MapMessage map = foreign(MapMessage.class, out.createMapMessage());
    map.setChar("c", 'c');
    assertThat(carried(map).getChar("c")).isEqualTo('c');
    StreamMessage stream = foreign(StreamMessage.class, out.createStreamMessage());
    stream.writeLong(5);
    assertThat(carried(stream).readLong()).isEqualTo(5);
    assertThat(carried(foreign(ObjectMessage.class, out.createObjectMessage(6))).getObject())
        .isEqualTo(6);
  }

  private static <M extends Message> M foreign(Class<M> type, M message) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              try {
                return method.invoke(message, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
