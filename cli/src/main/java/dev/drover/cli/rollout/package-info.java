/** What {@code drover rollout} reads from the hub and writes to it: a policy's status, its revisions, and requests. */
package dev.drover.cli.rollout;
