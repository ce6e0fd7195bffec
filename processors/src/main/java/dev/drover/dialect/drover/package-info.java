/** Drover's own policy kind, Propagation, with its rules and overrides. It needs no route file of its own. */
package dev.drover.dialect.drover;
