/**
 * Holds the entry point of the {@code drover} CLI, its error reporting, and the training run for the JVM's class
 * archive. The subcommands are in {@code cli.command}.
 */
package dev.drover.cli;
