/**
 * Holds two operations that take several requests: API discovery, and the finalizing of an empty Namespace.
 * routes/discovery.yaml runs them on the hub, and routes/probe.yaml on an edge.
 */
package dev.drover.kube.api;
