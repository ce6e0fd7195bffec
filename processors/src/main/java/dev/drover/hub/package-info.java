/**
 * Probes and watches the hub, reads it past the cache, and keeps its ledger. discovery.yaml and hub-namespaces.yaml
 * lead here.
 */
package dev.drover.hub;
