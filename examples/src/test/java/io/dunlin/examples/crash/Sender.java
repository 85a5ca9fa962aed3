package io.dunlin.examples.crash;

import io.dunlin.jms.DunlinConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Queue;
import java.util.SplittableRandom;

/** Sends persistent jobs, and prints each one's id before and after, until told to leave. */
public final class Sender {
  private static final int MAX_JOBS = 20_000;

  private Sender() {}

  /** The arguments are the mesh's URL, a prefix for ids and a seed. */
  public static void main(String[] args) throws InterruptedException {
    SplittableRandom random = new SplittableRandom(Long.parseLong(args[2]));
    Orders orders = new Orders();
    try (DunlinConnectionFactory factory = new DunlinConnectionFactory(args[0])) {
      try (JMSContext context = factory.createContext()) {
        Queue jobs = context.createQueue(History.JOBS);
        JMSProducer producer = context.createProducer();
        System.out.println("ready");
        for (int n = 0; n < MAX_JOBS && !orders.toFinish() && !orders.toLeave(); n++) {
          String id = args[1] + "." + n;
          System.out.println(History.SENDING + " " + id);
          producer.setProperty("job", id).send(jobs, History.body(id));
          System.out.println(History.SENT + " " + id);
          Thread.sleep(random.nextInt(8));
        }
        System.out.println("finished");
        orders.awaitLeave();
      }
      System.out.println("leaving");
    }
  }
}
