/**
 * Pure functions on Kubernetes statuses: readiness, conditions and pod diagnoses. They judge the copies that reach
 * {@code routes/observe.yaml}.
 */
package dev.drover.report.rules;
