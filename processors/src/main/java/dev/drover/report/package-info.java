/**
 * Reads from the caches how each copy is doing, and whose status a hub object shows. No route calls it directly: the
 * beans of {@code routes/status.yaml}, {@code rollout.yaml} and {@code monitor.yaml} share it.
 */
package dev.drover.report;
