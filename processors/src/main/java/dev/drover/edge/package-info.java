/** The links to the edges: connections, ledgers, watches and writes. */
package dev.drover.edge;
