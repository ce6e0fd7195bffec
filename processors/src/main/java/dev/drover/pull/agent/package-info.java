/**
 * The edge's side of pull mode, which stores a complete mailbox on the edge, applies it, and reports to the hub.
 * agent.yaml leads here.
 */
package dev.drover.pull.agent;
