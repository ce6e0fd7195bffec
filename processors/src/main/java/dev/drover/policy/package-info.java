/** Chooses and saves each policy's edges. It has the bean of policies.yaml. */
package dev.drover.policy;
