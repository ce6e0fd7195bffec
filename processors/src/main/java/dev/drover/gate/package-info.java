/** The chain of gates that can hold back a write or a deletion. It has the bean {@code gates}, of render.yaml. */
package dev.drover.gate;
