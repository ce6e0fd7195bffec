/**
 * Runs a hub and edges with real API servers on loopback. No route leads here: {@code drover demo} and
 * {@code drover sandbox} use {@link BackgroundSandbox}, and tests use {@link Sandbox}.
 */
package dev.drover.sandbox;
