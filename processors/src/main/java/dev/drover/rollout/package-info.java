/** Admits a policy's edges to a change, wave by wave and after other policies. It has the bean of rollout.yaml. */
package dev.drover.rollout;
