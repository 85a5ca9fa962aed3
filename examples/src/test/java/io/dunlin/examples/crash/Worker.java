package io.dunlin.examples.crash;

import io.dunlin.jms.DunlinConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * In each transaction it takes a few jobs, sends a result for each to a queue, and publishes one
 * entry to a topic. It prints what it is about to commit, and what it was then told.
 */
public final class Worker {
  private static final long RECEIVE_MILLIS = 50;

  private final JMSContext context;
  private final JMSConsumer jobs;

  private Worker(JMSContext context) {
    this.context = context;
    jobs = context.createConsumer(context.createQueue(History.JOBS));
  }

  /** The arguments are the mesh's URL, a prefix for ids and a seed. */
  public static void main(String[] args) throws JMSException, InterruptedException {
    SplittableRandom random = new SplittableRandom(Long.parseLong(args[2]));
    Orders orders = new Orders();
    try (DunlinConnectionFactory factory = new DunlinConnectionFactory(args[0])) {
      try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
        Worker worker = new Worker(context);
        System.out.println("ready");
        for (int n = 0; !orders.toLeave(); n++) {
          String id = args[1] + "." + n;
          // Until the end it is slower than the senders, so that they have a backlog to hand over.
          if (orders.toFinish()) {
            worker.transact(id, 200, true);
          } else {
            worker.transact(id, 1 + random.nextInt(6), random.nextInt(20) > 0);
            Thread.sleep(random.nextInt(20));
          }
        }
      }
      System.out.println("leaving");
    }
  }

  private void transact(String id, int most, boolean commits) throws JMSException {
    List<String> taken = take(most);
    if (taken.isEmpty()) {
      return;
    }
    for (String job : taken) {
      context.createProducer().send(context.createQueue(History.RESULTS), id + " " + job);
    }
    context.createProducer().send(context.createTopic(History.LEDGER), id);
    System.out.println(History.TRYING + " " + id + " " + String.join(" ", taken));
    System.out.println(finish(commits) + " " + id);
  }

  private List<String> take(int most) throws JMSException {
    List<String> taken = new ArrayList<>();
    for (Message job; taken.size() < most && (job = jobs.receive(RECEIVE_MILLIS)) != null; ) {
      String id = job.getStringProperty("job");
      if (!job.getBody(String.class).equals(History.body(id))) {
        System.out.println(History.DAMAGED + " " + id);
      }
      taken.add(id);
    }
    return taken;
  }

  private String finish(boolean commits) {
    try {
      if (!commits) {
        context.rollback();
        return History.ROLLED_BACK;
      }
      context.commit();
      return History.COMMITTED;
    } catch (TransactionRolledBackRuntimeException e) {
      return History.ROLLED_BACK;
    } catch (JMSRuntimeException e) {
      if (!"UNKNOWN".equals(e.getErrorCode())) {
        throw e;
      }
      return History.UNKNOWN;
    }
  }
}
