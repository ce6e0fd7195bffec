/**
 * The values and decisions behind the fleet page, the kamelet {@code problem-source}, and the Events of {@code
 * routes/monitor.yaml} and {@code object-events.yaml}.
 */
package dev.drover.monitor.rules;
