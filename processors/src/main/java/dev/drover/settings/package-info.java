/** Loads and validates the {@code drover.*} properties. Routes read them as {@code {{drover...}}} placeholders. */
package dev.drover.settings;
