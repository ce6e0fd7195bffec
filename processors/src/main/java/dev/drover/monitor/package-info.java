/**
 * Reports on the fleet through metrics, Kubernetes Events and the queries of the fleet page. {@code
 * routes/monitor.yaml} and {@code object-events.yaml} lead to its beans.
 */
package dev.drover.monitor;
