/**
 * Pure functions that build a status from the reports on copies, for the reconcilers behind {@code routes/status.yaml}.
 */
package dev.drover.status.rules;
