package dev.drover.cli;

import dev.drover.kube.CredentialCommand;
import dev.drover.kube.EdgeKubeconfig;
import dev.drover.model.DroverException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "join", description = "Register an edge, or give a known one new credentials or labels.")
final class JoinCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Parameters(paramLabel = "NAME", description = "What the hub calls the edge.")
    String name;

    @Option(
            names = "--edge-kubeconfig",
            required = true,
            paramLabel = "FILE",
            description = "The edge's kubeconfig. One context of it is stored on the hub, with the files it names.")
    Path kubeconfig;

    @Option(names = "--edge-context", paramLabel = "NAME", description = "That context. Default: the current one.")
    @Nullable
    String context;

    @Option(
            names = "--exec",
            paramLabel = "NAME",
            description = "Store no credentials: `run` gets them from its command drover.edge.exec.NAME.")
    @Nullable
    String exec;

    @Option(
            names = "--label",
            paramLabel = "KEY=VALUE",
            description = "A label for Propagations to select. Repeat it for more. Earlier labels stay.")
    Map<String, String> labels = new LinkedHashMap<>();

    @Override
    public void run() {
        Names.requireEdge(name);
        Names.requireLabels(labels);
        Map<String, String> stored = credentials();
        try (Connection hub = options.connect()) {
            boolean isNew = new Edges(hub).join(name, stored, labels);
            Terminal.of(command)
                    .line(name + (isNew ? " joined" : " updated") + "; `drover status` shows when it is ready");
        }
    }

    private Map<String, String> credentials() {
        Optional<String> chosen = Optional.ofNullable(context);
        if (exec == null) {
            return Map.of("kubeconfig", EdgeKubeconfig.selfContained(kubeconfig, chosen));
        }
        if (!CredentialCommand.isName(exec)) {
            throw new DroverException("--exec takes the name of a command that `run` defines as "
                    + CredentialCommand.PROPERTY + "<name>, which is " + CredentialCommand.NAME_RULE);
        }
        return Map.of("kubeconfig", EdgeKubeconfig.withoutCredentials(kubeconfig, chosen), "exec", exec);
    }
}
