/**
 * Reports on the fleet through metrics, Kubernetes Events and the queries of the fleet page. {@code
 * routes/monitor.yaml} leads to its beans.
 */
package dev.drover.monitor;
