/** Makes the steps of Drover's own routes cheap enough to run dozens of times for each of a million copies. */
package dev.drover.camel.step;
