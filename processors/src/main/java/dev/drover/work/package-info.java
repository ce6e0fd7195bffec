/** The keyed queue behind the {@code work:} and {@code watch:} endpoints. */
package dev.drover.work;
