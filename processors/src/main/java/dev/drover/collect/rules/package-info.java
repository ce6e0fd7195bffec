/** The decisions of collecting: what to watch on an edge, what a mirror holds, and which write it needs next. */
package dev.drover.collect.rules;
