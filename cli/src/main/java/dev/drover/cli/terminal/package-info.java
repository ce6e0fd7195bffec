/** Holds what surrounds one CLI run: its terminal, its environment variables and the way that it was launched. */
package dev.drover.cli.terminal;
