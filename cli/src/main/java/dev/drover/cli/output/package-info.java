/** Formats the results of {@code status}, {@code explain} and {@code plan} as tables, diffs or JSON. */
package dev.drover.cli.output;
