/**
 * Loads and validates the {@code drover.*} properties. The route files read them as {@code {{drover...}}}
 * placeholders.
 */
package dev.drover.settings;
