/** A Spring Boot application. */
@NullMarked
package io.dunlin.examples.spring;

import org.jspecify.annotations.NullMarked;
