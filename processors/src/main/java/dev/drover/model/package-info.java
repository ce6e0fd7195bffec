/** The values that every other package speaks in. It imports no other package of Drover's. */
package dev.drover.model;
