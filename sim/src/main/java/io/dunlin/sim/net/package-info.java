/** What wired and radio networks share: addresses, interfaces and loss. */
@NullMarked
package io.dunlin.sim.net;

import org.jspecify.annotations.NullMarked;
