/** The wave planner of rollout.yaml: values in, a value out, and no I/O. */
package dev.drover.rollout.rules;
