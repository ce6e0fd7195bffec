/**
 * Holds two operations that take several requests: API discovery, and the finalizing of an empty Namespace.
 * routes/discovery.yaml runs them on the hub, and routes/probe.yaml on an edge. It also parses the paths of
 * the reads that the gateway and the agents serve.
 */
package dev.drover.kube.api;
