/** Holds leader election on the hub's Lease. {@code drover run} starts the routes only while this process leads. */
package dev.drover.kube.leader;
