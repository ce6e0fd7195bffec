/** Builds the revisions of policies with a rollout, and reads and writes what the hub stores of them. */
package dev.drover.revision;
