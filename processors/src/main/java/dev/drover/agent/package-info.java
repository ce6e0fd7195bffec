/** The edge's side of pull mode: orders from a mailbox for the routes that deliver, and reports back. */
package dev.drover.agent;
