/** Reads YAML and JSON manifests as kubectl does, for {@code drover plan -f}. */
package dev.drover.cli.manifest;
