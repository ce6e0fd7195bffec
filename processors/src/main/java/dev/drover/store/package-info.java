/** What Drover knows now of the hub and the edges. It hands out immutable values, and does no I/O. */
package dev.drover.store;
