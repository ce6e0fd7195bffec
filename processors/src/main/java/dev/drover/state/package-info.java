/**
 * The in-memory caches of the hub, the edges and the copies, with their read-only interfaces. The watches fill them,
 * and every route file reads them.
 */
package dev.drover.state;
