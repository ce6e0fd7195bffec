/**
 * Connects to push edges, probes them and keeps their ledgers. edges.yaml, probe.yaml, edge-ledger.yaml and
 * edge-namespaces.yaml lead here.
 */
package dev.drover.edge;
