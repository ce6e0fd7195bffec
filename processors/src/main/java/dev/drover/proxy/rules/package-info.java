/** Decides which requests to an edge's API server are reads, and what each reads. */
package dev.drover.proxy.rules;
