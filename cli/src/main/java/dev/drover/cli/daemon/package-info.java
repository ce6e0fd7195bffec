/**
 * Runs the long-lived processes, {@code drover run} and {@code drover agent}: it starts and stops their routes,
 * serves their probes and sets up their log.
 */
package dev.drover.cli.daemon;
