/** Drover's own API, as the first dialect. Nothing imports it. */
package dev.drover.api;
