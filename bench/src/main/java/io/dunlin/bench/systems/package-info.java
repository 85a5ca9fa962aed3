/** The messaging systems under measurement, each behind one small interface. */
@NullMarked
package io.dunlin.bench.systems;

import org.jspecify.annotations.NullMarked;
