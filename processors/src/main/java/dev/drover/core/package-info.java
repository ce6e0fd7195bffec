/** Immutable values that every package shares: keys, kinds, JSON, selectors, problems and Drover's label names. */
package dev.drover.core;
