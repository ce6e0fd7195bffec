/** The values that describe one copy: its placement verdict, its desired state, and its observed state. */
package dev.drover.core.copy;
