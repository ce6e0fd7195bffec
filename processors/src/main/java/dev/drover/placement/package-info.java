/**
 * Decides which copies belong on which edges. It has the beans {@code placement} and {@code dependents}, of hub.yaml,
 * dependents.yaml and desired-state.yaml.
 */
package dev.drover.placement;
