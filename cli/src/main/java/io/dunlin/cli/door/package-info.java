/** What guards a door that leaves this machine: TLS, and a list of users. */
@NullMarked
package io.dunlin.cli.door;

import org.jspecify.annotations.NullMarked;
