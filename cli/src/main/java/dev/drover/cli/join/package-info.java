/** Registers a pull edge and writes its agent's kubeconfig and manifest, for {@code drover join --pull}. */
package dev.drover.cli.join;
