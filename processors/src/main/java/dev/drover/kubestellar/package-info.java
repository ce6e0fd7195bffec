/** KubeStellar's kinds, as a dialect. Nothing imports it. */
package dev.drover.kubestellar;
