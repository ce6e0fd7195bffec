/** Compiles and runs the CEL of StatusCollectors under cost limits, for the query routes in kubestellar.yaml. */
package dev.drover.dialect.kubestellar.cel;
