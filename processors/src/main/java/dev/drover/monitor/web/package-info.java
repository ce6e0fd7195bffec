/** The HTTP server for the fleet page, the probes and the metrics. No route leads here, since a standby has none. */
package dev.drover.monitor.web;
