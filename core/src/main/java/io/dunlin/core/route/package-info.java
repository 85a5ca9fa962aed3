/** Multi-hop multicast and unicast, after ODMRP. */
@NullMarked
package io.dunlin.core.route;

import org.jspecify.annotations.NullMarked;
