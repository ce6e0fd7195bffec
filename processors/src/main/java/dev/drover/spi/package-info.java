/**
 * The interfaces between the engine and a dialect, which is a policy API. Start at {@link dev.drover.spi.Dialect}. The
 * routes in policies.yaml, render.yaml and status.yaml call them.
 */
package dev.drover.spi;
