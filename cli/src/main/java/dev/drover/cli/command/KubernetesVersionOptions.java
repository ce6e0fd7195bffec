package dev.drover.cli.command;

import dev.drover.sandbox.ClusterVersions;
import picocli.CommandLine.Option;

/** The {@code --kubernetes-version} flag of the commands that start a sandbox. */
final class KubernetesVersionOptions {
    static final String FLAG = "--kubernetes-version";

    @Option(
            names = FLAG,
            paramLabel = "[CLUSTER=]VERSION",
            description = "The version of one cluster, as in edge-1=1.29.4, or of all the others. Repeatable.")
    String[] choices = {};

    ClusterVersions versions() {
        return ClusterVersions.of(choices);
    }
}
