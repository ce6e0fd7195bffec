/** What the pipeline would do next, for the commands that tell of it. It reads the clusters once, and changes none. */
package dev.drover.forecast;
