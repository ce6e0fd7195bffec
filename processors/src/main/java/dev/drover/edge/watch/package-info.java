/**
 * Watches the copies on an edge, and writes what it sees into the caches. probe.yaml starts the watches, and they
 * feed observe.yaml.
 */
package dev.drover.edge.watch;
