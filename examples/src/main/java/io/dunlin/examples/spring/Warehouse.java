package io.dunlin.examples.spring;

import io.dunlin.jms.DunlinConnectionFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** A Spring Boot application. Its connection factory is all that it knows of Dunlin. */
@SpringBootApplication
public class Warehouse {
  public static void main(String[] args) {
    SpringApplication.run(Warehouse.class, args);
  }

  /** Boot builds its JmsTemplate and listener containers on this, and closes it at the end. */
  @Bean
  DunlinConnectionFactory connectionFactory(@Value("${warehouse.mesh}") String url) {
    return new DunlinConnectionFactory(url);
  }
}
