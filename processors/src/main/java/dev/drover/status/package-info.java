/**
 * Computes and writes the status of workloads, policies and EdgeClusters on the hub. {@code routes/status.yaml} leads
 * to {@link dev.drover.status.StatusBean}, and {@code routes/status-upkeep.yaml} also to {@link
 * dev.drover.status.PodBean}.
 */
package dev.drover.status;
