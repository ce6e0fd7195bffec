/**
 * Reads the kubeconfigs of the hub and of edges, and runs their credential plugins. The CLI loads the hub's, and
 * routes/edges.yaml leads here with the Secret of a push edge.
 */
package dev.drover.kube.config;
