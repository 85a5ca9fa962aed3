/** The read-only web door: a live page, Prometheus metrics and a health check. */
@NullMarked
package io.dunlin.cli.web;

import org.jspecify.annotations.NullMarked;
