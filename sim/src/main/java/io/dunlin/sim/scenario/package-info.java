/** Complete experiments, and the baselines that they are measured against. */
@NullMarked
package io.dunlin.sim.scenario;

import org.jspecify.annotations.NullMarked;
