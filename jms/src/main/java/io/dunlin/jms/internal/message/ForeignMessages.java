package io.dunlin.jms.internal.message;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets other providers' messages be sent (section 3.12): a copy goes in their place. */
public final class ForeignMessages {
  private ForeignMessages() {}

  public static DunlinMessage copy(Message foreign) throws JMSException {
    DunlinMessage copy = copyBody(foreign);
    copy.setJMSCorrelationID(foreign.getJMSCorrelationID());
    copy.setJMSReplyTo(foreign.getJMSReplyTo());
    copy.setJMSType(foreign.getJMSType());
    for (String name : names(foreign.getPropertyNames())) {
      if (!name.equals(DunlinMessage.DELIVERY_COUNT)) {
        copy.putProperty(name, foreign.getObjectProperty(name));
      }
    }
    return copy;
  }

  /** Sets on the original the headers that sending set on its copy. */
  public static void reportSent(DunlinMessage copy, Message foreign) throws JMSException {
    foreign.setJMSDestination(copy.getJMSDestination());
    foreign.setJMSDeliveryMode(copy.getJMSDeliveryMode());
    foreign.setJMSPriority(copy.getJMSPriority());
    foreign.setJMSMessageID(copy.getJMSMessageID());
    foreign.setJMSTimestamp(copy.getJMSTimestamp());
    foreign.setJMSExpiration(copy.getJMSExpiration());
    foreign.setJMSDeliveryTime(copy.getJMSDeliveryTime());
  }

  private static DunlinMessage copyBody(Message foreign) throws JMSException {
    if (foreign instanceof TextMessage text) {
      return new DunlinTextMessage(text.getText());
    }
    if (foreign instanceof BytesMessage bytes) {
      return copyBytes(bytes);
    }
    if (foreign instanceof StreamMessage stream) {
      return copyStream(stream);
    }
    if (foreign instanceof MapMessage map) {
      DunlinMapMessage copy = new DunlinMapMessage();
      for (String name : names(map.getMapNames())) {
        copy.setObject(name, map.getObject(name));
      }
      return copy;
    }
    if (foreign instanceof ObjectMessage object) {
      DunlinObjectMessage copy = new DunlinObjectMessage();
      copy.setObject(object.getObject());
      return copy;
    }
    return new DunlinMessage();
  }

  private static DunlinMessage copyBytes(BytesMessage foreign) throws JMSException {
    DunlinBytesMessage copy = new DunlinBytesMessage();
    byte[] buffer = new byte[4096];
    foreign.reset();
    for (int count = foreign.readBytes(buffer); count > 0; count = foreign.readBytes(buffer)) {
      copy.writeBytes(buffer, 0, count);
    }
    foreign.reset();
    return copy;
  }

  private static DunlinMessage copyStream(StreamMessage foreign) throws JMSException {
    DunlinStreamMessage copy = new DunlinStreamMessage();
    foreign.reset();
    try {
      while (true) {
        copy.writeObject(foreign.readObject());
      }
    } catch (MessageEOFException end) {
      foreign.reset();
      return copy;
    }
  }

  private static List<String> names(@Nullable Enumeration<?> names) {
    return names == null
        ? List.of()
        : Collections.list(names).stream().map(String::valueOf).toList();
  }
}
