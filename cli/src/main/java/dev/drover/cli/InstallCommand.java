package dev.drover.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "install", description = "Put Drover's CRDs, namespace and agents' role on the hub. Safe to repeat.")
final class InstallCommand implements Runnable {
    /** The kinds without which no command works. Those of {@link PullParts} are needed only for pull edges. */
    static final List<String> PLURALS = List.of("edgeclusters", "propagations");

    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Override
    public void run() {
        try (Connection hub = options.connect()) {
            install(hub, Terminal.of(command));
        }
    }

    static void install(Connection hub, Terminal terminal) {
        Installer installer = new Installer(hub);
        ObjectNode namespace = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        namespace.putObject("metadata").put("name", Marks.SYSTEM_NAMESPACE);
        installer.apply(namespace);
        PLURALS.forEach(plural -> installer.apply(Manifests.definition(plural)));
        PullParts.Outcome pull = new PullParts(hub).install();
        PLURALS.forEach(plural -> installer.awaitServed(Connection.API, plural));
        terminal.line("Installed EdgeCluster, Propagation" + pull.installed() + " and " + Marks.SYSTEM_NAMESPACE
                + " on " + hub.address());
        pull.remark().ifPresent(terminal::line);
    }
}
