/** Reads the edges' own objects and logs for {@code get} and {@code logs}, through the gateway or directly. */
package dev.drover.cli.read;
