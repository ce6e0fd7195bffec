/** Decides, from an order and what an edge is seen to hold, the one thing to do next. */
package dev.drover.plan;
