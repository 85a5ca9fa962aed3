package io.dunlin.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.jms.DunlinConnectionFactory;
import io.dunlin.sim.wired.Link;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JmsTest {
  @AutoClose private final SimulatedMesh mesh = new SimulatedMesh();
  private final Machine base = mesh.machine("base", 0, 0);
  private final Machine rover = mesh.machine("rover 1", 200, 0);

  private static JMSContext connect(Machine machine) {
    return new DunlinConnectionFactory(machine.url()).createContext();
  }

  @Test
  void aReceiveTimesOutAfterExactlyItsSimulatedTime() {
    JMSContext context = connect(base);
    JMSConsumer consumer = context.createConsumer(context.createTopic("silence"));
    Duration start = mesh.now();
    assertThat(consumer.receive(600_000)).isNull();
    assertThat(mesh.now().minus(start)).isEqualTo(Duration.ofMinutes(10));
  }

  @Test
  void delaysAndTimesToLiveRunInSimulatedTime() throws Exception {
    JMSContext sending = connect(base);
    JMSContext reading = connect(rover);
    Topic topic = reading.createTopic("news");
    Queue queue = reading.createQueue("jobs");
    JMSConsumer news = reading.createConsumer(topic);
    sending.createProducer().setTimeToLive(20_000).send(queue, "stale");
    sending.createProducer().setTimeToLive(200_000).send(queue, "fresh");
    Duration start = mesh.now();
    sending
        .createProducer()
        .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
        .setDeliveryDelay(60_000)
        .send(topic, "late");

    Message late = news.receive();
    assertThat(mesh.now().minus(start)).isBetween(ofSeconds(60), ofMillis(60_200));
    sending.createProducer().send(topic, "now");
    assertThat(news.receive().getJMSTimestamp() - late.getJMSTimestamp())
        .isBetween(60_000L, 60_200L);
    assertThat(reading.createConsumer(queue).receiveBody(String.class)).isEqualTo("fresh");
  }

  @Test
  void anExitWaitsForANeighbourWhoseAnswerOutlastsDiscovery() throws Exception {
    Machine hasty = mesh.machine("hasty");
    Machine slow = mesh.machine("slow");
    Link wire = mesh.wire(hasty, slow);
    mesh.change(() -> wire.delay(ofMillis(1200)));
    JMSContext reading = connect(slow);
    JMSConsumer news = reading.createConsumer(reading.createTopic("news"));
    try (var factory = new DunlinConnectionFactory(hasty.url());
        JMSContext sending = factory.createContext()) {
      mesh.sleep(ofSeconds(30));
      sending.createProducer().send(sending.createTopic("news"), "hello");
    }
    assertThat(news.receiveBody(String.class, 5_000)).isEqualTo("hello");
  }

  @Test
  void aTimeToLiveRunsWhileItsTransactionIsOpen() throws Exception {
    JMSContext context = connect(base).createContext(JMSContext.SESSION_TRANSACTED);
    Queue queue = context.createQueue("jobs");
    mesh.sleep(ofSeconds(100));
    context.createProducer().setTimeToLive(5_000).send(queue, "stale");
    context.createProducer().setTimeToLive(20_000).send(queue, "fresh");
    mesh.sleep(ofSeconds(10));
    context.commit();
    assertThat(context.createConsumer(queue).receiveBody(String.class, 5_000)).isEqualTo("fresh");
  }

  @Test
  void aQueueOutlastsAPowerCutAndASplit() throws Exception {
    JMSContext sending = connect(base);
    List<JMSException> told = new CopyOnWriteArrayList<>();
    sending.setExceptionListener(told::add);
    Queue queue = sending.createQueue("jobs");
    List<String> jobs = IntStream.range(0, 20).mapToObj(i -> "job " + i).toList();
    jobs.forEach(job -> sending.createProducer().send(queue, job));

    base.powerCut();
    assertThat(told).singleElement().asString().contains("'base' has crashed");
    assertThatThrownBy(() -> sending.createProducer().send(queue, "lost"))
        .isInstanceOf(JMSRuntimeException.class);
    assertThatThrownBy(() -> connect(base)).hasMessageContaining("'base' has crashed");

    mesh.split(rover);
    base.restart();
    base.startNode();
    JMSConsumer worker = connect(rover).createConsumer(queue);
    assertThat(worker.receive(30_000)).isNull();
    mesh.heal();
    List<String> done = new ArrayList<>();
    jobs.forEach(unused -> done.add(worker.receiveBody(String.class, 30_000)));
    assertThat(done).isEqualTo(jobs);
    assertThat(worker.receive(10_000)).isNull();
  }

  @Test
  void aMessageArrivesWhenItsReaderDrivesIntoRange() {
    rover.moveTo(1250, 0);
    JMSContext sending = connect(base);
    Queue queue = sending.createQueue("orders");
    sending.createProducer().send(queue, "come home");
    JMSConsumer orders = connect(rover).createConsumer(queue);
    Duration start = mesh.now();
    rover.moveTo(0, 0, 10);
    assertThat(orders.receiveBody(String.class)).isEqualTo("come home");
    assertThat(mesh.now().minus(start)).isBetween(ofSeconds(100), ofSeconds(110));
  }

  @Test
  void wiresCarryTheirDelayAndCanBeSplit() throws Exception {
    Machine office = mesh.machine("office");
    Machine gateway = mesh.machine("gateway");
    Link satellite = mesh.wire(base, gateway);
    mesh.change(() -> satellite.delay(ofMillis(300)));
    mesh.lan(gateway, office);
    base.startNode();
    gateway.startNode();
    JMSContext sending = connect(rover);
    Topic topic = sending.createTopic("reports");
    JMSConsumer reports = connect(office).createConsumer(topic);
    sending.createProducer().send(topic, "first");
    assertThat(reports.receiveBody(String.class, 60_000)).isEqualTo("first");
    mesh.sleep(ofSeconds(5));

    Duration start = mesh.now();
    sending.createProducer().send(topic, "second");
    assertThat(reports.receiveBody(String.class, 60_000)).isEqualTo("second");
    assertThat(mesh.now().minus(start)).isBetween(ofMillis(300), ofMillis(400));

    mesh.split(office);
    sending.createProducer().send(topic, "third");
    assertThat(reports.receive(20_000)).isNull();
    mesh.heal();
    assertThat(reports.receiveBody(String.class, 60_000)).isEqualTo("third");
  }

  @Test
  void aFullDiskRefusesASend() {
    base.disk(disk -> disk.capacity(0));
    JMSContext sending = connect(base);
    assertThatThrownBy(() -> sending.createProducer().send(sending.createQueue("jobs"), "x"))
        .isInstanceOf(JMSRuntimeException.class)
        .hasMessageContaining("space");
  }

  @Test
  void closingAFactoryFlushes() {
    JMSContext reading = connect(rover);
    Topic topic = reading.createTopic("news");
    JMSConsumer news = reading.createConsumer(topic);
    try (DunlinConnectionFactory factory = new DunlinConnectionFactory(base.url());
        JMSContext sending = factory.createContext()) {
      sending.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT).send(topic, "bye");
    }
    assertThat(news.receiveBodyNoWait(String.class)).isEqualTo("bye");
    assertThat(base.startNode().name()).isEqualTo("base");
  }

  @Test
  void aFactoryDoesNotReachTheRealNetworkAfterItsMeshHasClosed() {
    DunlinConnectionFactory factory = new DunlinConnectionFactory(base.url());
    factory.createContext();
    mesh.close();
    assertThatThrownBy(factory::createContext)
        .hasMessageContaining("simulated mesh has been closed");
  }
}
