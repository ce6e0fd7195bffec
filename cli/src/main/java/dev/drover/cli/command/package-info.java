/**
 * Holds one picocli class for each subcommand, and the flags that subcommands share. {@code run} and {@code agent}
 * start the route files; {@code plan}, {@code explain} and {@code status --edge} preview them.
 */
package dev.drover.cli.command;
