/** Applies the CRDs and other manifests of config/ to the hub, for {@code drover install}. */
package dev.drover.cli.install;
