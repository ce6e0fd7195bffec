/** Answers {@code explain} and {@code status --edge} with only a team's rights, from the status of its policies. */
@NullMarked
package dev.drover.cli.team;

import org.jspecify.annotations.NullMarked;
