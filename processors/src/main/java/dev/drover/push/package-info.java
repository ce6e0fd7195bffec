/**
 * Sends the requests for a copy to an edge's API server, and reads an edge once for a command. deliver.yaml leads
 * here.
 */
package dev.drover.push;
