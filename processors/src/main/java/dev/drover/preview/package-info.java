/**
 * The read-only simulation behind {@code drover plan}, {@code explain} and {@code status --edge}. It lists the fleet
 * once, and runs {@code routes/desired-state.yaml} and {@code routes/preview.yaml}.
 */
package dev.drover.preview;
